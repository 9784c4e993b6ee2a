"""A point in time by which work must stop."""

import math
from dataclasses import dataclass
from time import monotonic

from satl0.errors import OutOfTime


@dataclass(frozen=True)
class Deadline:
    at: float = math.inf

    @classmethod
    def after(cls, seconds: float | None) -> "Deadline":
        return cls(math.inf if seconds is None else monotonic() + seconds)

    def within(self, seconds: float) -> "Deadline":
        """This deadline, or `seconds` from now if that comes first."""
        return Deadline(min(self.at, monotonic() + seconds))

    @property
    def remaining(self) -> float:
        return max(0.0, self.at - monotonic())

    @property
    def passed(self) -> bool:
        return monotonic() >= self.at

    def check(self) -> None:
        if self.passed:
            raise OutOfTime


NEVER = Deadline()
