"""End the process on time, on a signal, or on an error, and never with a traceback for those.

The command runs in a second thread, so that the main one can act even while the command is inside
a long library call or waits for input. A command says with `if_stopped` how to print its best
answer so far. The main thread does that on SIGINT, SIGTERM, SIGHUP, SIGQUIT or SIGALRM, or once the
deadline has passed. A lock keeps the two threads from printing at once.

A command sets its own exit code. Otherwise it is 1 after an error, which includes a failed write to
standard output, and 2 after wrong usage. It is 128 plus the signal's number if a signal left no
answer, and _CLOSED_PIPE if the reader of standard output went away, as `head` does.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from time import monotonic
from typing import NoReturn

from satl0.base.errors import InputError, OptionError
from satl0.base.files import discard_drafts
from satl0.base.status import Stop
from satl0.bench.scratch import discard_scratch_folders
from satl0.cli.streams import guard_standard_streams, reader_left
from satl0.runtime.deadline import NEVER, Deadline

_STARTED = monotonic()
_GRACE = 0.4  # seconds for the command to notice the deadline itself
_CLOSED_PIPE = 141  # 128 plus SIGPIPE, as a shell reports it
# After a signal, a command that is blocked in printing gets so long to finish its part. Then the
# process ends, even in the middle of a model.
_SECONDS_FOR_A_SLOW_READER = 2.0


@dataclass
class _Watch:
    deadline: Deadline = NEVER
    print_best: Callable[[Stop], int] | None = None
    signal: int = 0
    alarm: bool = False  # SIGALRM: whoever started the process says that its time is up
    exit_code: int = 1


_watch = _Watch()
_printing = threading.Lock()
clean_ups: list[Callable[[], None]] = []


def deadline_for(seconds: float | None) -> Deadline:
    """A time limit that counts from the start of the process."""
    return NEVER if seconds is None else Deadline(_STARTED + seconds)


def if_stopped(print_best: Callable[[Stop], int], deadline: Deadline) -> None:
    """If the command is cut short, `print_best(stop)` prints for it and gives the exit code."""
    _watch.print_best, _watch.deadline = print_best, deadline


@contextmanager
def printing_a_part() -> Iterator[None]:
    """The command prints a part of its answer, and `print_best` must wait until that is whole."""
    with _printing:
        yield


def begin_final_output() -> None:
    """The command is about to print its answer, so `print_best` must no longer be called."""
    with _printing:
        _watch.print_best, _watch.deadline = None, NEVER


def supervise(command: Callable[[], object]) -> NoReturn:
    guard_standard_streams()
    for number in _stopping_signals():
        signal.signal(number, lambda number, _: setattr(_watch, "signal", number))
    if os.name == "posix":
        signal.signal(signal.SIGALRM, lambda *_: setattr(_watch, "alarm", True))
    worker = threading.Thread(target=_work, args=(command,), daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(0.05)
        out_of_time = _watch.alarm or monotonic() > _watch.deadline.at + _GRACE
        if worker.is_alive() and (_watch.signal or out_of_time):
            _cut_short()
    _exit(_watch.exit_code)


def _stopping_signals() -> list[signal.Signals]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if os.name == "posix":
        numbers.append(signal.SIGQUIT)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it
            numbers.append(signal.SIGHUP)
    return numbers


def _work(command: Callable[[], object]) -> None:
    def ended_well() -> int:
        command()
        return 0

    _watch.exit_code = _exit_code_of(ended_well)


def _exit_code_of(action: Callable[[], int]) -> int:
    """Run `action`, see that all it printed is delivered, and report what went wrong."""
    try:
        try:
            return action()
        finally:
            sys.stdout.flush()
    except SystemExit as end:
        return _CLOSED_PIPE if reader_left.is_set() else int(end.code or 0)
    except BrokenPipeError:
        return _CLOSED_PIPE
    except OptionError as error:
        _complain(f"Error: {error}")
        return 2
    except (InputError, OSError) as error:
        _complain(f"Error: {error}")
    except MemoryError:
        _complain("Error: out of memory; try a smaller instance or fewer samples")
    except Exception:
        import traceback

        _complain(traceback.format_exc().rstrip())
    return 1


def _complain(message: str) -> None:
    with suppress(OSError):  # then the exit code alone must tell
        print(message, file=sys.stderr, flush=True)


def _cut_short() -> None:
    if not _printing.acquire(timeout=_SECONDS_FOR_A_SLOW_READER):
        if _watch.signal:
            _exit(128 + _watch.signal)
        return
    try:
        if not (_watch.signal or _watch.print_best):
            return  # the answer came just in time
        for clean_up in list(clean_ups):
            with suppress(OSError):  # the terminal may have hung up
                clean_up()
        code = 0
        if print_best := _watch.print_best:
            stop = Stop.INTERRUPT if _watch.signal else Stop.TIME_LIMIT
            code = _exit_code_of(lambda: print_best(stop))
        _exit(code or (128 + _watch.signal if _watch.signal else 0))
    finally:
        _printing.release()


def _exit(code: int) -> NoReturn:
    """Skip the interpreter's teardown, which with SciPy loaded outlasts a small solve."""
    discard_drafts()
    discard_scratch_folders()
    os._exit(code)
