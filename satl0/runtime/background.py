"""The one way to run a call in another thread and cancel it. The call should release the GIL."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, TypeVar

from satl0.runtime.turns import Turns

T = TypeVar("T")


def in_background(call: Callable[[], T], cancel: Callable[[], object]) -> Turns[T]:
    """The call as work that only waits. `cancel` must end it soon, even if it has yet to begin."""
    with running(call, cancel) as future:
        while not future.done():
            yield (future,)
        return future.result()


@contextmanager
def running(call: Callable[[], T], cancel: Callable[[], object]) -> Iterator[Future[T]]:
    """However the block ends, the call has ended too."""
    future: Future[T] = Future()
    # Not a pool's thread: Python would wait for it at exit, before anyone had cancelled the call.
    thread = threading.Thread(target=_fulfil, args=(future, call), daemon=True)
    try:
        thread.start()
        yield future
    finally:
        if not (future.cancel() or future.done()):
            cancel()
            _outlast(future)
        if thread.is_alive() and not sys.is_finalizing():  # Python refuses a join at exit
            thread.join()


def alongside(call: Callable[[threading.Event], T]) -> AbstractContextManager[Future[T]]:
    """`running`, for a call that watches the event by which it is cancelled."""
    cancelled = threading.Event()
    return running(partial(call, cancelled), cancelled.set)


def _fulfil(future: Future[T], call: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)


def _outlast(future: Future[Any]) -> None:
    """Wait for the call's end, even after Ctrl-C: a solver must not be freed while it searches."""
    try:
        if not sys.is_finalizing():  # other threads no longer run then
            future.exception()
    except KeyboardInterrupt:
        _outlast(future)
        raise
