"""What one call found. An easy call must stay cheap, so its `Answer` is built only on request."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from satl0.base.status import Status, Stop
from satl0.formula.growing import Row

if TYPE_CHECKING:
    from satl0.proof.argument import Argument
    from satl0.solving.answer import Answer

_UNCONFIRMED = "unconfirmed: a Solver asks no second solver about an UNSAT"


@dataclass(slots=True)
class CallResult:
    """`literals` are a checked model, or a core. `checked_by` is for an UNSAT."""

    status: bool | None
    literals: Row
    found_by: str = "cdcl"
    checked_by: tuple[str, ...] = ()
    story: tuple[str, ...] = ()
    reason: str | None = None
    stopped: Stop | None = None
    argument: "Argument | None" = None

    def answer(self, variables: int, seconds: float) -> "Answer":
        from satl0.checker.model import CHECKER
        from satl0.solving.answer import PHASES, Answer

        phases = dict.fromkeys(PHASES, 0.0) | {"solve": seconds, "total": seconds}
        if self.status is None:
            return Answer(
                Status.UNKNOWN, variables, reason=self.reason, seconds=phases, stopped=self.stopped
            )
        return Answer(
            Status.SAT if self.status else Status.UNSAT,
            variables,
            tuple(literal for literal in self.literals if literal > 0) if self.status else None,
            self.found_by,
            checked_by=(CHECKER,) if self.status else self.checked_by,
            reason=None if self.status or self.checked_by else _UNCONFIRMED,
            seconds=phases,
            story=self.story,
            argument=self.argument,
        )


def unknown(stopped: Stop, reason: str) -> CallResult:
    return CallResult(None, [], reason=reason, stopped=stopped)
