"""The members of a family, and attempts to solve them with rising effort."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from satl0.base.arrays import Array
from satl0.base.deadline import Deadline
from satl0.base.errors import OutOfTime
from satl0.checker.verify import verify
from satl0.engines.familiar import familiar
from satl0.engines.plan import choose_engines
from satl0.engines.race import for_at_most, race
from satl0.engines.task import Engine, Task
from satl0.engines.walk import walk
from satl0.formula.formula import Formula
from satl0.learning.patterns import Patterns
from satl0.solving.answer import Status

SECONDS_BY_EFFORT = (None, 0.25, 2.0)  # effort 0 is a short walk
_SMALL = 20_000  # literals; a larger member gets more of each budget


@dataclass(eq=False)
class Member:
    name: str
    formula: Formula
    effort: int = 0  # of the next attempt
    model: Array | None = None
    refuted: bool = False

    @property
    def is_open(self) -> bool:
        return self.model is None and not self.refuted

    @property
    def density(self) -> float:
        """More constraints around a model make it easier to find, and pin it down better."""
        formula = self.formula
        return round((len(formula.clauses) / 4 + len(formula.exactly_one)) / formula.variables, 1)

    @property
    def digest(self) -> str:
        parts = (*self.formula.clauses.packed(), *self.formula.exactly_one.packed())
        return hashlib.sha256(b"".join(parts)).hexdigest()[:24]

    def try_engines(self, seed: int, deadline: Deadline) -> None:
        seconds, scale = SECONDS_BY_EFFORT[self.effort], max(1, self.formula.size / _SMALL)
        self.effort += 1
        if seconds is None:
            slices = 3 + self.formula.variables // 300
            self._attempt([for_at_most(walk, slices)], Task(self.formula, seed, deadline), deadline)
        else:
            task = Task(self.formula, seed, deadline.within(seconds * scale))
            self._attempt(choose_engines(task, None, with_cdcl=True), task, deadline)

    def try_patterns(self, X: Patterns, seed: int, deadline: Deadline) -> None:
        self._attempt([partial(familiar, X=X)], Task(self.formula, seed, deadline), deadline)

    def _attempt(self, engines: Iterable[Engine], task: Task, deadline: Deadline) -> None:
        with suppress(OutOfTime):
            verdict = verify(self.formula, race(list(engines), task), deadline)
            self.refuted = verdict.status == Status.UNSAT and bool(verdict.checked_by)
            if (true := verdict.true_variables) is not None:
                self.model = np.isin(np.arange(1, self.formula.variables + 1), true)
