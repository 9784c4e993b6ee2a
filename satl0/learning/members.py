"""One member of a family, and attempts to solve it with rising effort."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import OutOfTime
from satl0.base.status import Status
from satl0.checker.verify import verify
from satl0.engines.familiar import student_engine
from satl0.engines.familiar.patterns import Patterns
from satl0.engines.table import ENGINES, engines_for
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.runtime.deadline import Deadline
from satl0.schedule.engine import Engine
from satl0.schedule.race import race
from satl0.schedule.task import Task

# The efforts, in the order in which a member gets them. A search uses all the engines.
SHORT_WALK, SHORT_SEARCH, LONG_SEARCH = 0, 1, 2
_SEARCH_SECONDS = {SHORT_SEARCH: 0.25, LONG_SEARCH: 2.0}
_SMALL = 20_000  # literals; a larger member gets longer searches, in proportion

# The short walk is only meant to pick off easy members. More variables need more flips.
_WALK_SECONDS = 0.03
_EXTRA_WALK_SECONDS = 0.01  # for each _VARIABLES_PER_EXTRA variables
_VARIABLES_PER_EXTRA = 300

_CLAUSES_PER_EXACTLY_ONE = 4  # that spell out an exactly-one constraint on three literals
_DIGEST_LENGTH = 24  # hexadecimal digits


@dataclass(eq=False)
class Member:
    name: str
    formula: Formula
    effort: int = SHORT_WALK  # of the next attempt
    model: Array | None = None
    refuted: bool = False

    @property
    def is_open(self) -> bool:
        return self.model is None and not self.refuted

    @property
    def density(self) -> float:
        """Constraints for each variable, rounded so that similar members compare equal.

        More constraints around a model make it easier to find, and pin it down better.
        """
        clauses, exactly_one = self.formula.only(Kind.CLAUSE, Kind.EXACTLY_ONE)
        constraints = len(clauses) / _CLAUSES_PER_EXACTLY_ONE + len(exactly_one)
        return round(constraints / self.formula.variables, 1)

    @property
    def digest(self) -> str:
        """A hash by which a formula that was seen before is recognised.

        Students store it, so the way it is computed must never change.
        """
        clauses, exactly_one = self.formula.only(Kind.CLAUSE, Kind.EXACTLY_ONE)
        content = b"".join((*clauses.packed(), *exactly_one.packed()))
        return hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]

    def try_engines(self, seed: int, deadline: Deadline) -> None:
        """Make the attempt that is due, and move on to the next effort."""
        effort = self.effort
        self.effort += 1
        if effort == SHORT_WALK:
            extras = self.formula.variables // _VARIABLES_PER_EXTRA
            walk = ENGINES["walk"].cut_short(_WALK_SECONDS + extras * _EXTRA_WALK_SECONDS)
            self._attempt([walk], Task(self.formula, seed, deadline), deadline)
        else:
            seconds = _SEARCH_SECONDS[effort] * max(1, self.formula.size / _SMALL)
            task = Task(self.formula, seed, deadline.within(seconds))
            self._attempt(engines_for(), task, deadline)

    def try_patterns(self, X: Patterns, seed: int, deadline: Deadline) -> None:
        self._attempt([student_engine(X)], Task(self.formula, seed, deadline), deadline)

    def _attempt(self, engines: Sequence[Engine], task: Task, check_by: Deadline) -> None:
        """Keep only what the checker confirms. The check may outlast the task's own deadline."""
        with suppress(OutOfTime):
            verdict = verify(self.formula, race(task, engines), check_by)
            self.refuted = verdict.status == Status.UNSAT and bool(verdict.checked_by)
            if verdict.true_variables is not None:
                variables = np.arange(1, self.formula.variables + 1)
                self.model = np.isin(variables, verdict.true_variables)
