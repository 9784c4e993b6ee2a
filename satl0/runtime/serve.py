"""The far end of `Child`: read one request, run it, and send back each result."""

import ctypes
import os
import pickle
import signal
import sys

_PR_SET_PDEATHSIG = 1


def die_with_parent(parent: int) -> None:
    """No thread can do this job, since solvers hold the GIL."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
    elif sys.platform != "win32":
        fork_watcher()


def fork_watcher() -> None:
    """Leave a process that kills this one when the parent's end of standard input closes."""
    worker = os.getpid()
    if os.fork() == 0:
        os.closerange(1, 64)
        os.read(0, 1)
        if os.getppid() == worker:
            os.kill(worker, signal.SIGKILL)
        os._exit(0)


def serve(parent: int) -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a solver prints must not mix with the results
    work, arguments = pickle.load(sys.stdin.buffer)
    die_with_parent(parent)
    for result in work(*arguments):
        pickle.dump(result, results)
        results.flush()


if __name__ == "__main__":
    serve(int(sys.argv[1]))
