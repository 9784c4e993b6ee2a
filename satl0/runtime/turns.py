"""Long work as a generator, so that its caller can watch the clock, do other work, or give up.

Such work is cancelled by closing the generator. That also ends its threads and processes. A
compiled search takes a budget of work, so that the generator can yield between calls. Other work
that can't yield goes one of three ways:

- If it releases the GIL and can be told to stop, as a linear program or MiniSat can, it runs in a
  thread through `background.in_background`.
- If it can't be stopped, as with CaDiCaL and Kissat, it runs in a `child.Child`.
- If it falls into short, equal pieces, `cores.in_threads` shares those out within one turn.
"""

import math
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from heapq import heappop, heappush
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from satl0.runtime.deadline import Deadline

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")

# The background calls that work is waiting for. Each keeps a core busy.
Waiting: TypeAlias = tuple["Future[Any]", ...]
# Before each turn, work yields how many seconds the turn should take, or what it is waiting for.
# The seconds are reckoned from operations and not read off a clock, so a seed fixes the outcome.
Turn: TypeAlias = float | Waiting
Turns: TypeAlias = Generator[Turn, None, T]

SLICE = 0.01  # seconds: the usual length of a turn
_LONGEST_WAIT = 0.02  # seconds between looks at a deadline, which an interrupt can bring forward


def finish(work: Turns[T], deadline: Deadline) -> T:
    """Run the work alone, to its end."""
    with closing(work):
        while True:
            try:
                turn = next(work)
            except StopIteration as end:
                return end.value
            deadline.check()
            if isinstance(turn, tuple):
                wait_for(turn, deadline)


def limited(work: Turns[T], seconds: float) -> Turns[T | None]:
    """The work, cut off before a turn that would take it past so many seconds."""
    with closing(work):
        while True:
            try:
                turn = next(work)
            except StopIteration as end:
                return end.value
            if not isinstance(turn, tuple) and (seconds := seconds - turn) < 0:
                return None
            yield turn


def in_slices(work: Turns[T]) -> Turns[T]:
    """Work with many tiny turns, in turns of about a slice each. It must wait for nothing."""
    with closing(work):
        left = 0.0
        while True:
            try:
                turn = next(work)
            except StopIteration as end:
                return end.value
            assert not isinstance(turn, tuple)
            if turn > left:
                yield (left := max(turn, SLICE))
            left -= turn


def side_by_side(works: Iterable[Turns[T]], is_final: Callable[[T], object]) -> Turns[list[T]]:
    """Each gets an equal share, until one's result is final. Gives the results as they came."""
    results: list[T] = []
    with ExitStack() as stack:
        done = [(0.0, n, stack.enter_context(closing(work))) for n, work in enumerate(works)]
        while done:
            seconds, number, work = heappop(done)
            try:
                # A slice at least, so that of many short works only one holds memory at a time.
                until = seconds + SLICE
                while seconds < until:
                    yield (turn := next(work))
                    seconds += 0 if isinstance(turn, tuple) else turn
                heappush(done, (seconds, number, work))
            except StopIteration as end:
                results.append(end.value)
                if is_final(end.value):
                    break
    return results


def wait_for(calls: Waiting, deadline: Deadline, seconds: float = math.inf) -> bool:
    """Whether one of the calls ends within so many seconds."""
    from concurrent.futures import FIRST_COMPLETED, wait  # a quick solve never waits

    until = deadline.within(seconds)
    while not wait(calls, min(until.remaining, _LONGEST_WAIT), FIRST_COMPLETED).done:
        if until.passed:
            deadline.check()
            return False
    return True
