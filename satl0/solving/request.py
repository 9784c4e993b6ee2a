"""All that the steps of one solve are given. They read it, and return what they find."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from time import perf_counter

from satl0.base.cores import available_cores
from satl0.base.deadline import Deadline
from satl0.base.progress import Progress, no_progress
from satl0.base.seeds import as_integer
from satl0.base.status import Status
from satl0.checker.evidence import Finding
from satl0.checker.verify import verify
from satl0.engines.task import Task
from satl0.formula.formula import Formula
from satl0.solving.answer import PHASES, Answer
from satl0.solving.options import Options


class Stopwatch:
    """The seconds spent in each phase. It starts once the formula is read."""

    def __init__(self, read_seconds: float = 0.0) -> None:
        self._spent = dict.fromkeys(PHASES, 0.0) | {"read": read_seconds}
        self._started = perf_counter() - read_seconds

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        started = perf_counter()
        try:
            yield
        finally:
            self._spent[phase] += perf_counter() - started

    @property
    def searching(self) -> float:
        return self._spent["witness"] + self._spent["solve"]

    def reading(self) -> dict[str, float]:
        return self._spent | {"total": perf_counter() - self._started}


@dataclass(frozen=True, eq=False)
class Request:
    """`warn` passes on what the user should hear at once."""

    source: Formula
    options: Options
    deadline: Deadline
    warn: Callable[[str], None] = lambda _: None
    progress: Progress = no_progress
    stopwatch: Stopwatch = field(default_factory=Stopwatch)

    def __post_init__(self) -> None:
        _ = self.task  # so that a bad seed or assumption is refused before any work

    @cached_property
    def formula(self) -> Formula:
        """The source, under the assumptions."""
        return self.source.assuming(self.options.assume)

    @cached_property
    def task(self) -> Task:
        options = self.options
        wants_drat = options.proof is not None and options.wanted_proof != "certificate"
        seed, cores = as_integer(options.seed), options.jobs or available_cores()
        return Task(self.formula, seed, self.deadline, wants_drat, self.warn, cores)

    def checked(
        self, finding: Finding, witness_from: str | None = None, formula: Formula | None = None
    ) -> Answer:
        """The finding as an answer, or UNKNOWN if it fails its check."""
        deadline = self.deadline
        if finding.status == Status.UNSAT:
            self.progress("confirming", 0, None)
            if self.options.proof is not None:  # an unconfirmed UNSAT needs its proof most
                deadline = deadline.within(deadline.remaining / 2)
        with self.stopwatch.timing("check"):
            verdict = verify(
                formula or self.formula,
                finding,
                deadline,
                search_seconds=self.stopwatch.searching,
                confirm=not self.options.no_confirm,
            )
        credit = witness_from if verdict.status == Status.SAT else None
        return Answer(**vars(verdict), witness_from=credit)
