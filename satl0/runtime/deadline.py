"""A point in time by which work must stop."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from numbers import Real
from time import monotonic
from typing import TypeVar

from satl0.base.errors import OptionError, OutOfTime

T = TypeVar("T")

_STEPS_BETWEEN_CHECKS = 10_000  # hundredths of a second, in a Python loop


@dataclass(frozen=True)
class Deadline:
    at: float = math.inf

    @classmethod
    def after(cls, seconds: float | None) -> "Deadline":
        return cls(math.inf if seconds is None else monotonic() + seconds)

    def within(self, seconds: float) -> "Deadline":
        """This deadline, or `seconds` from now if that comes first."""
        return replace(self, at=min(self.at, monotonic() + seconds))

    @property
    def remaining(self) -> float:
        return max(0.0, self.at - monotonic())

    @property
    def passed(self) -> bool:
        return monotonic() >= self.at

    def check(self) -> None:
        if self.passed:
            raise OutOfTime

    def watching(self, steps: Iterable[T]) -> Iterator[T]:
        """The steps of a long loop, with a check now and then. A short loop is never stopped."""
        left = iter(steps)
        yield from islice(left, _STEPS_BETWEEN_CHECKS)
        for first in left:
            self.check()
            yield first
            yield from islice(left, _STEPS_BETWEEN_CHECKS)


def _never() -> bool:
    return False


@dataclass(frozen=True)
class Interruptible(Deadline):
    """A deadline that another thread can bring forward to now."""

    is_interrupted: Callable[[], bool] = _never

    @property
    def passed(self) -> bool:
        return super().passed or self.is_interrupted()


def require_seconds(time: float | None) -> float | None:
    """A caller's time limit. Raises OptionError unless it is None or a number of seconds."""
    is_seconds = isinstance(time, Real) and not isinstance(time, bool) and time >= 0
    if not (time is None or is_seconds):
        raise OptionError(f"time must be a number of seconds, at least 0, not {time!r}")
    return time


NEVER = Deadline()
