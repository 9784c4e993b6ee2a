"""When the engines join a search that answers one question after another.

Such a search is a lister's, a core's or a `Solver`'s. Most of its questions are easy, and the
engines would only hold it up. This loads no NumPy, since a `Solver`'s easy calls do without.
"""

from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from satl0.runtime.deadline import Deadline
from satl0.runtime.turns import Turns, wait_for
from satl0.schedule import policy

Own = TypeVar("Own")
Raced = TypeVar("Raced")


class HeadStart:
    """It doubles each time that the engines join in vain, and is gone once they win."""

    def __init__(self) -> None:
        self._seconds = policy.START

    def run(
        self, search: Turns[Own], literals: int, deadline: Deadline, race: Callable[[], Raced]
    ) -> Own | Raced:
        """The search's result, or once its head start is over, that of the `race` against it."""
        left = self._seconds + policy.LOOK * literals
        while left > 0:
            try:
                turn = next(search)
            except StopIteration as end:
                return end.value
            deadline.check()
            if isinstance(turn, tuple):
                started = monotonic()
                wait_for(turn, deadline, left)
                turn = monotonic() - started
            left -= turn
        self._seconds = max(2 * self._seconds, policy.START)
        return race()

    def engines_won(self) -> None:
        self._seconds = 0.0
