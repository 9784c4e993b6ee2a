"""All that the steps of one solve are given. They read it, and return what they find."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from time import perf_counter

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.base.progress import Progress, no_progress
from satl0.base.seeds import as_integer
from satl0.base.status import Status
from satl0.checker.verify import verify
from satl0.engines.table import engines_for
from satl0.formula.formula import Formula
from satl0.formula.rows import as_literals
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding
from satl0.runtime import loading
from satl0.runtime.cores import available_cores
from satl0.runtime.deadline import Deadline
from satl0.schedule.engine import Engine
from satl0.schedule.task import Task
from satl0.solving.answer import PHASES, Answer
from satl0.solving.options import Options


class Stopwatch:
    """The seconds spent in each phase. Loading code is a phase of its own, whenever it happens."""

    def __init__(self) -> None:
        self._spent, self._started = dict.fromkeys(PHASES, 0.0), perf_counter()

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        started, loaded_before = perf_counter(), loading.spent.seconds
        try:
            yield
        finally:
            self._spent["load"] += (loaded := loading.spent.seconds - loaded_before)
            self._spent[phase] += perf_counter() - started - loaded

    @property
    def searching(self) -> float:
        return self._spent["witness"] + self._spent["solve"]

    def reading(self) -> dict[str, float]:
        return self._spent | {"total": perf_counter() - self._started}


@dataclass(frozen=True, eq=False)
class Request:
    """`warn` passes on what the user should hear at once. `repeatable` is as for a Task."""

    source: Formula
    options: Options
    deadline: Deadline
    warn: Callable[[str], None] = lambda _: None
    progress: Progress = no_progress
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    repeatable: bool = False

    def __post_init__(self) -> None:
        _ = self.task, self.projection  # so that a bad option is refused before any work

    @cached_property
    def formula(self) -> Formula:
        """The source, under the assumptions."""
        return self.source.assuming(self.options.assume)

    @cached_property
    def task(self) -> Task:
        options = self.options
        wants_drat = options.proof is not None and options.wanted_proof != "certificate"
        seed, cores = as_integer(options.seed), options.jobs or available_cores()
        return Task(
            self.formula, seed, self.deadline, wants_drat, self.warn, cores, self.repeatable
        )

    @property
    def engines(self) -> list[Engine]:
        """Those that the options allow."""
        return engines_for(self.options.method, without="cdcl" if self.options.no_cdcl else None)

    @cached_property
    def projection(self) -> Array | None:
        """The variables that were chosen to tell models apart, in order. None stands for all."""
        chosen, variables = self.options.project, self.source.variables
        if chosen is None:
            return None
        if isinstance(chosen, str) and chosen == "file":
            self.source.count_terms.require_clear_projection()
            if (chosen := self.source.shown) is None:
                raise InputError(
                    "cannot project as the file says: it has no `c p show` or `c ind` line"
                )
        chosen = as_literals(chosen, "project")
        for variable in chosen:
            if not 1 <= variable <= variables:
                cause = f"cannot project on variable {variable}"
                raise InputError(f"{cause}: the formula's are numbered from 1 to {variables}")
        return np.array(sorted(set(chosen)), np.int32)

    @cached_property
    def distinct_on(self) -> Array:
        """The variables in use that tell models apart."""
        used = self.formula.used
        return used if self.projection is None else used[np.isin(used, self.projection)]

    def checked(self, finding: Finding, witness_from: str | None = None) -> Answer:
        """The finding as an answer, or UNKNOWN if it fails its check."""
        deadline = self.deadline
        if finding.status == Status.UNSAT:
            self.progress("confirming", 0, None)
            # Keep half of the time for the proof, which matters most if the second opinion doesn't
            # finish. A certificate is the proof already, so its check may take all the time.
            if self.options.proof is not None and not isinstance(finding.evidence, Certificate):
                deadline = deadline.within(deadline.remaining / 2)
        with self.stopwatch.timing("check"):
            verdict = verify(
                self.formula,
                finding,
                deadline,
                search_seconds=self.stopwatch.searching,
                confirm=not self.options.no_confirm,
            )
        credit = witness_from if verdict.status == Status.SAT else None
        argument = finding.argument if verdict.status == Status.UNSAT else None
        return Answer(**verdict._asdict(), witness_from=credit, argument=argument)
