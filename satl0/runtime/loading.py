"""Load code when it is first needed, and keep the time of that apart from the time of the work.

Loading takes longer than a small solve. So SciPy, each engine and each check are imported only
where they are used, and the reported solve time leaves that out.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from time import perf_counter
from typing import Any


class _Spent(threading.local):
    seconds = 0.0


spent = _Spent()  # on loading, by this thread


@contextmanager
def loading() -> Iterator[None]:
    """For an import inside a function."""
    started, before = perf_counter(), spent.seconds
    yield
    spent.seconds = before + perf_counter() - started


def load(home: str) -> Any:
    """What `module:name` stands for."""
    module, _, name = home.partition(":")
    with loading():
        return getattr(import_module(module), name)
