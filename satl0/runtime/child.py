"""Run a generator in a fresh interpreter that can be killed at any moment.

CaDiCaL and Kissat ignore interrupts and Glucose is slow to notice one, so only a process can bound
their time. `multiprocessing` won't do: it needs a `__main__` guard, and Dask's workers refuse it.

A child imports only what its work needs, so a worker's module should avoid NumPy and PySAT's Python
classes. On POSIX systems a child dies with its parent (see serve.py). On Windows it can outlive a
parent that was killed.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from satl0.base.errors import ChildFailed, NoChild
from satl0.base.status import Stop
from satl0.runtime.background import in_background
from satl0.runtime.pipes import private_pipe
from satl0.runtime.turns import Turns

# Without `site`, a child starts in half the time. It gets this process's search path instead.
_COMMAND = ["-S", "-P", "-c", "from satl0.runtime.serve import serve; serve()"]


def in_a_child(work: Callable[..., Iterator[Any]], *arguments: Any) -> Turns[Any]:
    """The first thing that `work(*arguments)` yields."""
    with Child(work, *arguments) as child:
        return (yield from child.next_result())


class Child:
    """Runs `work(*arguments)`. Leaving the `with` block kills it, and so does this process's end.

    The child inherits the `shared` descriptors, under the same numbers.
    """

    def __init__(
        self, work: Callable[..., Iterator[Any]], *arguments: Any, shared: tuple[int, ...] = ()
    ) -> None:
        self._request = pickle.dumps((work, arguments))
        try:
            with ExitStack() as stack:
                self._errors = stack.enter_context(tempfile.TemporaryFile())
                # Nothing is sent on this pipe. Its closing tells the child that we have ended.
                lifeline, _ = (stack.enter_context(end).fileno() for end in private_pipe())
                self._process = subprocess.Popen(
                    [sys.executable or "", *_COMMAND, str(lifeline)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._errors,
                    env=child_environment(),
                    pass_fds=(lifeline, *shared) if os.name == "posix" else (),
                    start_new_session=True,  # Ctrl-C is the parent's to handle
                )
                self._resources = stack.pop_all()
        except OSError as error:
            raise NoChild(f"could not be started: {error.strerror or error}") from None

    def next_result(self) -> Turns[Any]:
        """The next thing that the work yields. Raises ChildFailed if the child has ended."""
        return in_background(self._exchange, self._process.kill)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        if not sys.is_finalizing():  # a thread that was reading has stopped, and holds the pipe
            with suppress(OSError), self._resources, self._process:
                pass

    def _exchange(self) -> Any:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            request, self._request = self._request, b""
            self._process.stdin.write(request)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        code = self._process.wait()
        self._errors.seek(0)
        errors = self._errors.read().decode(errors="replace")
        stopped = Stop.MEMORY_LIMIT if ran_out_of_memory(errors) else Stop.CRASH
        raise ChildFailed(describe_exit(code, errors), stopped)


def child_environment() -> dict[str, str]:
    """The environment in which a child finds the modules that this process finds."""
    folders = [*sys.path, str(Path(__file__).parents[2])]  # an editable install isn't on the path
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, folders))}


def ran_out_of_memory(errors: str) -> bool:
    """Whether a process's standard error has a message of Python, C++ or C for lack of memory."""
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
