"""How many cores there are, and how work is shared among them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def runs_of(length: int, count: int) -> list[slice]:
    """`count` items, in runs of this length. The last may be shorter."""
    return [slice(start, start + length) for start in range(0, count, length)]


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> list[Result]:
    """`work` on each item, with the results in order. The work should release the GIL.

    The caller is one of the `jobs` threads, and works from the last item. It has a core already,
    where a new thread may wait some milliseconds for one.
    """
    if min(jobs, len(items)) <= 1:
        return list(map(work, items))
    with _pool(jobs - 1) as pool:
        futures = [pool.submit(work, item) for item in items]
        own = {at: work(items[at]) for at in reversed(range(len(items))) if futures[at].cancel()}
        return [own[at] if at in own else future.result() for at, future in enumerate(futures)]


def each_in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Iterator[Result]:
    """`work` on each item in `jobs` other threads, with each result as soon as it is there."""
    if min(jobs, len(items)) <= 1:
        yield from map(work, items)
        return
    with _pool(jobs) as pool:
        yield from pool.map(work, items)


@contextmanager
def _pool(threads: int) -> Iterator["Executor"]:
    from concurrent.futures import ThreadPoolExecutor  # slow to import, for a solve that is quick

    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)  # after an error, nothing more is begun
