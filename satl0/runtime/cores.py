"""How many cores there are, and how work is shared among them."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> list[Result]:
    """`work` on each item, with the results in order. It gains only where the GIL is released."""
    return list(each_in_threads(work, items, jobs))


def each_in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Iterator[Result]:
    """The same, with each result as soon as it is there."""
    if min(jobs, len(items)) <= 1:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor  # slow to import, for a solve that is quick

    with ThreadPoolExecutor(jobs) as pool:
        yield from pool.map(work, items)
