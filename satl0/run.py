"""The books of one solve: its clock, its story, and the best answer so far.

Every finding becomes an answer here, so no model can leave without PySAT's word.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

from satl0.answer import PHASES, Answer, Status
from satl0.checker.model import CHECKER, confirms
from satl0.engines.finding import Finding
from satl0.formula.formula import Formula
from satl0.options import Options
from satl0.process.deadline import Deadline

Progress = Callable[[str, int, int | None], None]  # what is going on, steps done, steps in all


@dataclass
class Run:
    formula: Formula
    options: Options
    deadline: Deadline
    progress: Progress = lambda *_: None
    best: Answer = field(default_factory=lambda: Answer(Status.UNKNOWN))
    story: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PHASES, 0.0))
    _started: float = field(default_factory=perf_counter)

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        started = perf_counter()
        try:
            yield
        finally:
            self.seconds[phase] += perf_counter() - started

    def checked(self, finding: Finding, witness_from: str | None = None) -> Answer:
        """The finding as an answer. A model that PySAT rejects becomes UNKNOWN."""
        answer = Answer(finding.status, found_by=finding.found_by, reason=finding.reason)
        if finding.true_variables is None:
            return answer
        with self.timing("check"):
            if not confirms(self.formula, finding.true_variables, self.deadline):
                return Answer(Status.UNKNOWN, reason=f"PySAT rejected {finding.found_by}'s model")
        true = tuple(finding.true_variables.tolist())
        return replace(
            answer, true_variables=true, witness_from=witness_from, checked_by=(CHECKER,)
        )

    def amend(self, **changes: Any) -> None:
        self.best = replace(self.best, **changes)

    def answer(self, reason: str | None = None) -> Answer:
        """The best answer so far. Another thread may ask for it at any moment."""
        total = self.seconds["read"] + perf_counter() - self._started
        return replace(
            self.best,
            variables=self.formula.variables,
            reason=reason or self.best.reason,
            seconds=self.seconds | {"total": total},
            story=tuple(self.story),
        )
