"""How many cores there are, and how work is shared among them."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> list[Result]:
    """`work` on each item, with the results in order. It gains only where the GIL is released."""
    if min(jobs, len(items)) <= 1:
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor  # slow to import, for a solve that is quick

    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(work, items))
