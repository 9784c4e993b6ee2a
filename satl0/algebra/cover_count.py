"""Count exact covers, with a memo of sub-problems (Nishino et al.'s DXZ) and in several threads."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from satl0.algebra.cover import Cover
from satl0.algebra.cover_layout import Layout, lay_out
from satl0.algebra.cover_tree_kernel import Memo, Tree
from satl0.base.deadline import Deadline

MEMO_BYTES = 1 << 29
_SLICE_WORK = 5_000_000  # about 2 ms: the longest that an idle thread waits for a share
_REPORT_SECONDS = 0.1
_WIDENING = 4  # a count that outgrows its words starts again with this many times as many

Report = Callable[[int], object]


def count(cover: Cover, deadline: Deadline, jobs: int, report: Report) -> tuple[int, bool]:
    """The number of covers and True, or a lower bound and False."""
    return _count_part(lay_out(cover), deadline, jobs, report)


def _count_part(layout: Layout, deadline: Deadline, jobs: int, report: Report) -> tuple[int, bool]:
    count_words, at_least = 1, 0
    while True:
        team = _Team(layout, Memo(layout, count_words, MEMO_BYTES), deadline)
        try:
            team.run(jobs, lambda total: report(max(total, at_least)))  # noqa: B023
            return max(team.total, at_least), team.finished
        except OverflowError:
            at_least = 1 << 64 * count_words
            count_words *= _WIDENING


class _Team:
    """Threads that share a tree: whenever one is idle, another gives it untried branches."""

    def __init__(self, layout: Layout, memo: Memo, deadline: Deadline) -> None:
        self._layout, self._memo, self._deadline = layout, memo, deadline
        self._changed = threading.Condition()  # guards all that follows
        self._prefixes: list[tuple[int, ...]] = [()]
        self._unfinished = 1  # prefixes that wait or are being searched
        self._idle = 0
        self._stopped = False
        self.total = 0

    @property
    def finished(self) -> bool:
        return not self._unfinished

    def run(self, jobs: int, report: Report) -> None:
        with ThreadPoolExecutor(jobs) as pool:
            try:
                workers = [pool.submit(self._work) for _ in range(jobs)]
                while wait(workers, _REPORT_SECONDS).not_done:
                    report(self.total)
            finally:
                self._stop()
        for worker in workers:
            worker.result()

    def _stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def _work(self) -> None:
        try:
            tree = Tree(self._layout, self._memo)
            while (prefix := self._take()) is not None:
                tree.start(prefix)
                while not (tree.exhausted or self._stopped):
                    self._search_a_slice(tree)
        finally:
            self._stop()

    def _take(self) -> tuple[int, ...] | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._prefixes or self._stopped or self.finished)
            self._idle -= 1
            return None if self._stopped or self.finished else self._prefixes.pop()

    def _search_a_slice(self, tree: Tree) -> None:
        before = tree.total
        tree.run(_SLICE_WORK)
        with self._changed:
            self.total += tree.total - before
            if tree.exhausted:
                self._unfinished -= 1
            elif self._idle and not self._prefixes:
                self._prefixes = tree.give_away()
                self._unfinished += len(self._prefixes)
                self._changed.notify_all()
        if self._deadline.passed:
            self._stop()
