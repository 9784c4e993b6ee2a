"""The books of one solve: its clock, its story, and the best answer so far.

Every finding becomes an answer here, so none can leave without its check.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter
from typing import Any

from satl0.answer import PHASES, Answer, Status
from satl0.checker.certificate import flaw
from satl0.checker.model import CHECKER, confirms
from satl0.checker.unsat import CONFIRMER, also_unsatisfiable
from satl0.engines.finding import Finding, Task
from satl0.formula.formula import Formula
from satl0.options import Options
from satl0.process.deadline import Deadline

Progress = Callable[[str, int, int | None], None]  # what is going on, steps done, steps in all

_LEAST_SECONDS_TO_CONFIRM = 5.0


@dataclass
class Run:
    source: Formula
    options: Options
    deadline: Deadline
    progress: Progress = lambda *_: None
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
        return Task(self.formula, self.options.seed, self.deadline, self.options.proof is not None)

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
        formula = formula or self.formula
        answer = Answer(finding.status, found_by=finding.found_by, reason=finding.reason)
        with self.timing("check"):
            if finding.true_variables is not None:
                if not confirms(formula, finding.true_variables, self.deadline):
                    return _rejected(f"PySAT rejected {finding.found_by}'s model")
                true = tuple(finding.true_variables.tolist())
                answer = replace(answer, true_variables=true, witness_from=witness_from)
                return replace(answer, checked_by=(CHECKER,))
            if finding.certificate:
                if problem := flaw(formula, finding.certificate):
                    return _rejected(f"{finding.found_by}'s certificate was rejected: {problem}")
                return replace(answer, checked_by=("certificate",))
            return self._confirmed(answer, formula) if answer.status == Status.UNSAT else answer

    def _confirmed(self, answer: Answer, formula: Formula) -> Answer:
        if self.options.no_confirm:
            return replace(answer, reason="unconfirmed, as --no-confirm asks")
        self.progress("confirming", 0, None)
        seconds = _LEAST_SECONDS_TO_CONFIRM + 3 * (self.seconds["witness"] + self.seconds["solve"])
        agrees = also_unsatisfiable(formula, self.deadline.within(seconds))
        if agrees is None:
            return replace(answer, reason=f"unconfirmed: {CONFIRMER} did not finish")
        if not agrees:
            return _rejected(f"CDCL said UNSAT, but {CONFIRMER} disagrees")
        return replace(answer, checked_by=(CONFIRMER,))

    def amend(self, **changes: Any) -> None:
        self.best = replace(self.best, **changes)

    def answer(self, reason: str | None = None) -> Answer:
        """The best answer so far. Another thread may ask for it at any moment."""
        total = self.seconds["read"] + perf_counter() - self._started
        return replace(
            self.best,
            variables=self.source.variables,
            listed=None if self.options.models is None else tuple(self.models),
            reason=reason or self.best.reason,
            seconds=self.seconds | {"total": total},
            story=tuple(self.story),
        )


def _rejected(reason: str) -> Answer:
    return Answer(Status.UNKNOWN, reason=reason)
