"""What a search for a colouring concluded."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from satl0.base.status import Status, Stop
from satl0.solving.colouring.bounds import Bounds


@dataclass(frozen=True)
class Colouring:
    """At least `lower` colours are needed, and the `colouring` uses `upper`, numbered from 1.

    `colours` is the number that was allowed, if any: the `status` says whether so many will do.
    With no such number, it is SAT once there is a colouring. `optimal` says that the bounds met.
    `l1` is the last value of the l1 problem, over so many `pieces`. If the question is still open,
    `reason` tells people why, and `stopped` tells programs. `seen` is what an engine saw.
    """

    status: Status
    colours: int | None
    lower: int
    upper: int | None
    optimal: bool
    lower_found_by: str | None
    lower_checked_by: tuple[str, ...]
    upper_found_by: str | None
    upper_checked_by: tuple[str, ...]
    l1: float | None
    pieces: int
    reason: str | None
    stopped: Stop | None
    seconds: float
    seen: tuple[str, ...] = field(repr=False)
    warnings: tuple[str, ...] = ()
    proof: str | None = None  # "certificate" if one was written
    colouring: dict[Hashable, int] | None = field(default=None, repr=False)

    @classmethod
    def of(cls, bounds: Bounds, colours: int | None, seconds: float) -> "Colouring":
        """All that follows from the bounds, apart from the `colouring`, which may be huge."""
        lower, upper = bounds.lower, bounds.upper
        is_refuted = colours is not None and lower.colours > colours
        return cls(
            status=Status.SAT if upper else Status.UNSAT if is_refuted else Status.UNKNOWN,
            colours=colours,
            lower=int(lower.colours),
            upper=int(upper.colours) if upper else None,
            optimal=bounds.settles(None),
            lower_found_by=lower.found_by,
            lower_checked_by=lower.checked_by,
            upper_found_by=upper.found_by if upper else None,
            upper_checked_by=upper.checked_by if upper else (),
            l1=None if bounds.l1 is None else float(bounds.l1),
            pieces=int(bounds.pieces),
            reason=bounds.reason,
            stopped=bounds.stopped,
            seconds=seconds,
            seen=bounds.seen,
        )

    @property
    def found_by(self) -> str | None:
        """Who found the evidence for the `status`."""
        return self.lower_found_by if self.status == Status.UNSAT else self.upper_found_by

    @property
    def checked_by(self) -> tuple[str, ...]:
        return self.lower_checked_by if self.status == Status.UNSAT else self.upper_checked_by
