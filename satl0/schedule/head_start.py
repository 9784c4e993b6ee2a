"""When the engines join a search that answers one question after another.

Such a search is a lister's, a core's or a `Solver`'s. Most of its questions are easy, and the
engines would only hold it up. So they race it only on a question that outlasts its head start.
Time spent waiting for a background call counts in real seconds, so who answers can vary between
runs. This loads no NumPy, since a `Solver`'s easy calls do without.
"""

from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from satl0.runtime.deadline import Deadline
from satl0.runtime.turns import Turns, Waiting, wait_for
from satl0.schedule import policy

Own = TypeVar("Own")
Raced = TypeVar("Raced")


class HeadStart:
    """Each time that the engines join in vain, the search earns twice as long without them.

    It can use that time over several questions. Once the engines win, they join at once.
    """

    def __init__(self) -> None:
        self._least = self._reward = policy.START
        self._earned = 0.0

    def run(
        self, search: Turns[Own], literals: int, deadline: Deadline, race: Callable[[], Raced]
    ) -> Own | Raced:
        """The search's result, or once its head start is over, that of the `race` against it."""
        self._earned = max(self._earned, self._least + policy.LOOK * literals)
        while self._earned > 0:
            try:
                turn = next(search)
            except StopIteration as end:
                return end.value
            deadline.check()
            if isinstance(turn, tuple):
                self._wait(turn, deadline)
            else:
                self._earned -= turn
        # With this cap, START seconds for the engines are still a long shot's share of the time.
        self._earned = self._reward = min(2 * self._reward, policy.START / policy.SHARE)
        self._least = policy.START
        return race()

    def engines_won(self) -> None:
        self._least, self._earned, self._reward = 0.0, 0.0, policy.START

    def _wait(self, calls: Waiting, deadline: Deadline) -> None:
        started = monotonic()
        try:
            wait_for(calls, deadline, self._earned)
        finally:
            self._earned -= monotonic() - started
