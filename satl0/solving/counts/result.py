"""The result of a count."""

from dataclasses import dataclass
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal

from satl0.base.status import Status, Stop


@dataclass(frozen=True, repr=False)
class Count:
    """Nobody checks a count. Unless it is `complete`, it is a lower bound, and `reason` says why.

    `found_by` is the counter, or for a list of models the engine that found most of them.
    `multiplier` is the factor that the formula's file asked for, which `count` includes.
    """

    count: int = 0
    complete: bool = False
    found_by: str | None = None
    seconds: float = 0.0
    projected: bool = False
    reason: str | None = None
    stopped: Stop | None = None
    multiplier: int = 1

    @property
    def status(self) -> Status:
        if self.count:
            return Status.SAT
        return Status.UNSAT if self.complete else Status.UNKNOWN

    @property
    def digits(self) -> str:
        """The count in decimal, however long."""
        return in_digits(self.count)

    def __repr__(self) -> str:
        return f"Count(count={self.digits}, complete={self.complete}, found_by={self.found_by!r})"


def in_digits(number: int) -> str:
    """Python's `str` takes quadratic time, and refuses an integer of over 4,300 digits.

    A huge count is a small one times a power of two, which `decimal` works out quickly.
    """
    doublings = max(0, (number & -number).bit_length() - 1)
    exactly = Context(prec=MAX_PREC, Emax=MAX_EMAX)
    return str(exactly.multiply(Decimal(number >> doublings), exactly.power(2, doublings)))
