"""End the process on time, on a signal, or on an error, and never with a traceback for those.

The command runs in a second thread, so that this one can act even while it is inside a long
library call or waits for input.
"""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import NoReturn

from satl0.errors import InputError, OptionError
from satl0.files import discard_drafts
from satl0.process.deadline import NEVER, Deadline

_STARTED = monotonic()
_GRACE = 0.4  # for the command to notice the deadline itself
_CLOSED_PIPE = 141


@dataclass
class _Watch:
    deadline: Deadline = NEVER
    last_words: Callable[[str], int] | None = None
    signal: int = 0
    exit_code: int = 1


_watch = _Watch()
_speaking = threading.Lock()
clean_ups: list[Callable[[], None]] = []


def deadline_for(seconds: float | None) -> Deadline:
    """A time limit that counts from the start of the process."""
    return NEVER if seconds is None else Deadline(_STARTED + seconds)


def if_stopped(last_words: Callable[[str], int], deadline: Deadline) -> None:
    """If the command is cut short, `last_words(reason)` prints for it and gives the exit code."""
    _watch.last_words, _watch.deadline = last_words, deadline


def take_the_floor() -> None:
    """The command is about to print its answer, so no last words may be printed over it."""
    with _speaking:
        _watch.last_words, _watch.deadline = None, NEVER


def supervise(command: Callable[[], object]) -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: setattr(_watch, "signal", number))
    worker = threading.Thread(target=_work, args=(command,), daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(0.05)
        if worker.is_alive() and (_watch.signal or monotonic() > _watch.deadline.at + _GRACE):
            _cut_short()
    _exit(_watch.exit_code)


def _work(command: Callable[[], object]) -> None:
    try:
        command()
    except SystemExit as end:
        closed = isinstance(end.__context__, BrokenPipeError)
        _watch.exit_code = _CLOSED_PIPE if closed else int(end.code or 0)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        _watch.exit_code = 2 if isinstance(error, OptionError) else 1
    except MemoryError:
        print("Error: out of memory; try a smaller instance or fewer samples", file=sys.stderr)
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
    except Exception:
        traceback.print_exc()


def _cut_short() -> None:
    with _speaking:
        if not (_watch.signal or _watch.last_words):
            return  # the answer came just in time
        for clean_up in list(clean_ups):
            clean_up()
        code = 0
        if _watch.last_words:
            with suppress(OSError):
                reason = "interrupted" if _watch.signal else "the time limit was reached"
                code = _watch.last_words(reason)
        discard_drafts()
        os._exit(code or (128 + _watch.signal if _watch.signal else 0))


def _exit(code: int) -> NoReturn:
    """Skip the interpreter's teardown, which with SciPy loaded outlasts a small solve."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(code)
