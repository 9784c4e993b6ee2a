"""The books of one solve: its clock, its story, and the best answer so far.

Every finding becomes an answer here, so none can leave without its check.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter
from typing import Any

from satl0.base.deadline import Deadline
from satl0.base.status import REASONS, Stop
from satl0.checker.evidence import Finding
from satl0.checker.verify import verify
from satl0.engines.task import Task
from satl0.formula.formula import Formula
from satl0.solving.answer import PHASES, Answer, Status
from satl0.solving.options import Options

Progress = Callable[[str, int, int | None], None]  # what is going on, steps done, steps in all


@dataclass
class Run:
    source: Formula
    options: Options
    deadline: Deadline
    progress: Progress = lambda *_: None
    on_warning: Callable[[str], None] = lambda _: None
    best: Answer = field(default_factory=lambda: Answer(Status.UNKNOWN))
    models: list[tuple[tuple[int, ...], str]] = field(default_factory=list)  # with their finders
    story: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PHASES, 0.0))
    _started: float = field(default_factory=perf_counter)

    @cached_property
    def formula(self) -> Formula:
        """The source, under the assumptions."""
        return self.source.assuming(self.options.assume)

    @cached_property
    def task(self) -> Task:
        wants_drat = self.options.proof is not None and self.options.wanted_proof != "certificate"
        return Task(self.formula, self.options.seed, self.deadline, wants_drat, self.warn)

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        started = perf_counter()
        try:
            yield
        finally:
            self.seconds[phase] += perf_counter() - started

    def checked(
        self, finding: Finding, witness_from: str | None = None, formula: Formula | None = None
    ) -> Answer:
        """The finding as an answer, or UNKNOWN if it fails its check."""
        if finding.status == Status.UNSAT:
            self.progress("confirming", 0, None)
        with self.timing("check"):
            verdict = verify(
                formula or self.formula,
                finding,
                self.deadline,
                search_seconds=self.seconds["witness"] + self.seconds["solve"],
                confirm=not self.options.no_confirm,
            )
        credit = witness_from if verdict.status == Status.SAT else None
        return Answer(**vars(verdict), witness_from=credit)

    def warn(self, message: str) -> None:
        self.story.append(message)
        self.on_warning(message)

    def amend(self, **changes: Any) -> None:
        self.best = replace(self.best, **changes)

    def answer(self, stopped: Stop | None = None) -> Answer:
        """The best answer so far. Another thread may ask for it at any moment."""
        total = self.seconds["read"] + perf_counter() - self._started
        return replace(
            self.best,
            variables=self.source.variables,
            listed=None if self.options.models is None else tuple(self.models),
            reason=REASONS[stopped] if stopped else self.best.reason,
            stopped=stopped or self.best.stopped,
            seconds=self.seconds | {"total": total},
            story=tuple(self.story),
        )
