"""The far end of `Child`: read one request, run it, and send back each result."""

import os
import pickle
import sys


def serve() -> None:
    if sys.platform != "win32":
        _die_with_parent(lifeline=int(sys.argv[1]))
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a solver prints must not mix with the results
    work, arguments = pickle.load(sys.stdin.buffer)
    for result in work(*arguments):
        pickle.dump(result, results)
        results.flush()


def _die_with_parent(lifeline: int) -> None:
    """When the parent ends, its end of this pipe closes, and the system sends SIGIO.

    The handler is C's own `_exit`, since no Python code runs while a solver holds the GIL.
    """
    import ctypes
    import fcntl
    import select
    import signal

    c = ctypes.CDLL(None)
    c.signal(signal.SIGIO, c._exit)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])  # the mask is inherited
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    closed = select.poll()
    closed.register(lifeline)
    if closed.poll(0):  # the parent ended before the signal was asked for
        os._exit(1)
