"""Keep NumPy's linear algebra library (BLAS) from competing with satl0's threads for the cores.

After each product its own threads spin for a while, so a second thread of ours would gain nothing.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any


class _Limit:
    """The limit holds for the whole process, so it is lifted only when its last user has ended."""

    lock, users, restore = Lock(), 0, ExitStack()


@contextmanager
def one_blas_thread(wanted: bool = True) -> Iterator[None]:
    if not wanted or os.environ.get("OPENBLAS_NUM_THREADS") == "1":  # as the command line sets it
        yield
        return
    with _Limit.lock:
        if not _Limit.users:
            _Limit.restore.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _Limit.users += 1
    try:
        yield
    finally:
        with _Limit.lock:
            _Limit.users -= 1
            if not _Limit.users:
                _Limit.restore.close()


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
