"""Run a generator in a fresh interpreter that can be killed at any moment.

CaDiCaL and Kissat ignore interrupts and Glucose is slow to notice one, so only a process can bound
their time.
`multiprocessing` won't do: it needs a `__main__` guard, and is refused inside Dask workers.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import IO, Any, Self

from satl0.base.status import Stop

_END = object()
_BACKLOG = 64  # results that nobody has asked for yet; the child then waits


class ChildFailed(Exception):
    """The child crashed, ran out of memory or was killed. The message says which."""

    def __init__(self, code: int, errors: str) -> None:
        super().__init__(describe_exit(code, errors))
        self.stopped = Stop.MEMORY_LIMIT if ran_out_of_memory(errors) else Stop.CRASH


class NoChild(Exception):
    """The system lets no process start, or this Python has no program to start."""


class Child:
    """Runs `work(*arguments)` and passes on what it yields. Leaving the `with` block kills it.

    The child inherits `shared_descriptor`, under the same number.
    """

    def __init__(
        self,
        work: Callable[..., Iterator[Any]],
        *arguments: Any,
        shared_descriptor: int | None = None,
    ) -> None:
        request = pickle.dumps((work, arguments))
        self._process, self._errors = _start(shared_descriptor)
        self._results: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._room, self._is_closing = threading.Semaphore(_BACKLOG), False
        self._relay = threading.Thread(target=self._exchange, args=(request,), daemon=True)
        try:
            self._relay.start()
        except BaseException:  # such as Ctrl-C, which would leave the child without an owner
            self._process.kill()
            self._process.wait()
            raise

    def poll(self, seconds: float = 0.0) -> Any:
        """The next result, or None if none comes in time. Asking past the last is a failure."""
        try:
            result = self._results.get(timeout=min(seconds, threading.TIMEOUT_MAX))
        except queue.Empty:
            return None
        if result is _END:
            raise self._failure()
        self._room.release()
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._is_closing = True
        self._room.release()
        self._relay.join()
        with suppress(OSError), self._errors, self._process:
            pass

    def _exchange(self, request: bytes) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            self._process.stdin.write(request)
            self._process.stdin.flush()
            while self._room.acquire() and not self._is_closing:
                self._results.put(pickle.load(self._process.stdout))
        self._results.put(_END)

    def _failure(self) -> ChildFailed:
        code = self._process.wait()
        self._errors.seek(0)
        return ChildFailed(code, self._errors.read().decode(errors="replace"))


def _start(shared_descriptor: int | None) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
    """A process, and the file that takes its standard error."""
    try:
        with ExitStack() as on_failure:
            errors = on_failure.enter_context(tempfile.TemporaryFile())
            process = subprocess.Popen(
                [sys.executable or "", "-P", "-m", "satl0.runtime.serve", str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=child_environment(),
                pass_fds=() if shared_descriptor is None else (shared_descriptor,),
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )
            on_failure.pop_all()
    except OSError as error:
        raise NoChild(f"no child process can be started: {error.strerror or error}") from None
    return process, errors


def child_environment() -> dict[str, str]:
    """The environment in which a child finds the modules that this process finds."""
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


def ran_out_of_memory(errors: str) -> bool:
    """Whether a process's standard error holds the last words of Python, C++ or C without room."""
    return any(sign in errors for sign in ("MemoryError", "bad_alloc", "out of memory"))


def describe_exit(code: int, errors: str) -> str:
    """Why a process ended, from its return code and its standard error."""
    if ran_out_of_memory(errors):
        return "ran out of memory"
    if code < 0:
        hint = ", perhaps for lack of memory" if -code == signal.SIGKILL else ""
        return f"died of signal {-code} ({signal.strsignal(-code)}){hint}"
    last_line = errors.strip().rpartition("\n")[2]
    return f"ended with code {code}" + (f": {last_line}" if last_line else "")
