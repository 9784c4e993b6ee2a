"""Count exact covers, with a memo of sub-problems (Nishino et al.'s DXZ) and in several threads.

Parts that share no item are counted apart, and their counts multiplied. The threads share one memo,
of at most `MEMO_BYTES`. It compares whole states, so a collision of hashes can't change a count.
On a long, narrow part without multiplicities, the pass of `front.py` takes turns with the search.
"""

import threading
from collections.abc import Callable, Generator
from functools import partial
from math import prod

from satl0.cover.front import count_along_the_front
from satl0.cover.layout import Layout
from satl0.cover.order import independent_parts, lay_out_narrowly, may_be_long_and_narrow
from satl0.cover.problem import Cover
from satl0.cover.tree_kernel import WHOLE, Memo, Search
from satl0.cover.trees import AnyLayout, layout_for, tree_for
from satl0.runtime.background import running
from satl0.runtime.cores import in_threads
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.turns import wait_for

MEMO_BYTES = 1 << 29
_SLICE_WORK = 5_000_000  # about 2 ms: the longest that an idle thread waits for a share
_TRIAL_BYTES = 1 << 18  # as much of a memo as one slice fills
_REPORT_SECONDS = 0.1
_FIRST_COUNT_WORDS = 2  # a second word costs little, and spares most problems a second start
_WIDENING = 4  # a count that outgrows its words starts again with this many times as many

Report = Callable[[int], object]
Front = Generator[None, None, int | None]


def count_covers(
    cover: Cover, deadline: Deadline, jobs: int, on_progress: Report = lambda _: None
) -> tuple[int, bool]:
    """The number of covers and True; or, once the deadline has passed, a lower bound and False.

    `on_progress` is given a lower bound now and then, in the caller's thread.
    """
    # Each part first gets one slice. That settles the easy ones, of which one may have no cover,
    # and gives the others a lower bound.
    product, hard = 1, []
    for part in independent_parts(cover):
        if deadline.passed:
            return 0, False
        layout = lay_out_narrowly(part) if part.multiplicities is None else layout_for(part)
        found, finished = _trial(layout)
        if finished and not found:
            return 0, True
        if finished:
            product *= found
        else:
            hard.append((part, layout, found))
    while hard:
        part, layout, found = hard.pop(0)
        others = product * prod(at_least for *_, at_least in hard)
        is_narrow = isinstance(layout, Layout) and may_be_long_and_narrow(part, layout)
        front = count_along_the_front(part) if is_narrow else None
        found, finished = _count_part(layout, front, found, others, deadline, jobs, on_progress)
        if not (finished and found):
            return others * found, finished
        product *= found
    return product, True


def _trial(layout: AnyLayout) -> tuple[int, bool]:
    tree = tree_for(layout, Memo(layout, 1, _TRIAL_BYTES))
    try:
        tree.run(_SLICE_WORK)
    except OverflowError:
        return 1 << 64, False
    return tree.total, tree.exhausted


def _count_part(
    layout: AnyLayout,
    front: Front | None,
    at_least: int,
    factor: int,
    deadline: Deadline,
    jobs: int,
    report: Report,
) -> tuple[int, bool]:
    """`factor` turns a lower bound for this part into one for the whole problem.

    The search keeps counts in a fixed number of 64-bit words, and starts again if they overflow.
    """
    count_words = _FIRST_COUNT_WORDS
    while True:
        team = _Team(layout, count_words, deadline, at_least)
        try:
            team.run(jobs, front, lambda found: report(factor * found))
            return team.found, team.finished
        except OverflowError:
            if team.finished:  # by the front, while another thread overflowed
                return team.found, True
            at_least = 1 << 64 * count_words
            count_words *= _WIDENING


class _Team:
    """Threads that share a tree: whenever one is idle, another gives it untried branches."""

    def __init__(
        self, layout: AnyLayout, count_words: int, deadline: Deadline, at_least: int
    ) -> None:
        self._layout, self._deadline, self._at_least = layout, deadline, at_least
        self._memo = Memo(layout, count_words, MEMO_BYTES)
        self._front: Front | None = None
        self._by_front: int | None = None  # the whole count, if the front gets there first
        self._changed = threading.Condition()  # guards all that follows
        self._shares: list[object] = [WHOLE]
        self._unfinished = 1  # shares that wait or are being searched
        self._idle = 0
        self._stopped = False
        self._total = 0

    @property
    def found(self) -> int:
        if self._by_front is not None:
            return self._by_front
        return self._total if self.finished else max(self._total, self._at_least)

    @property
    def finished(self) -> bool:
        return not self._unfinished or self._by_front is not None

    def run(self, jobs: int, front: Front | None, report: Report) -> None:
        """The first thread alternates between its search and the `front`, until that ends."""
        self._front = front
        everyone = partial(in_threads, self._work, [k == 0 for k in range(jobs)], jobs)
        with running(everyone, self._stop) as work:
            while not wait_for((work,), NEVER, _REPORT_SECONDS):
                # A caller may give up on a count that stays at 0, but the front is sure to end.
                if self.found or not self._front:
                    report(self.found)
        work.result()

    def _stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def _work(self, has_the_front: bool) -> None:
        try:
            tree = tree_for(self._layout, self._memo)
            while (share := self._take()) is not None:
                tree.start(share)
                while not (tree.exhausted or self._stopped):
                    self._search_a_slice(tree)
                    if has_the_front and self._front:
                        self._advance(self._front)
        finally:
            self._stop()

    def _advance(self, front: Front) -> None:
        try:
            next(front)
        except StopIteration as end:
            self._by_front, self._front = end.value, None
            if self.finished:
                self._stop()

    def _take(self) -> object | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._shares or self._stopped or self.finished)
            self._idle -= 1
            return None if self._stopped or self.finished else self._shares.pop()

    def _search_a_slice(self, tree: Search) -> None:
        before = tree.total
        tree.run(_SLICE_WORK)
        with self._changed:
            self._total += tree.total - before
            if tree.exhausted:
                self._unfinished -= 1
            elif self._idle > len(self._shares) and (share := tree.give_away()):
                self._shares.append(share)
                self._unfinished += 1
                self._changed.notify()
        if self._deadline.passed:
            self._stop()
