"""Standard output whose failures say what failed, and stand-ins for closed standard streams."""

import io
import os
import sys
import threading
from typing import Any

from satl0.base.errors import OutputError

_STDOUT, _STDERR = 1, 2

# Set when the reader of standard output has seen enough, as `head` does. Click hides that error.
reader_left = threading.Event()


class _StandardOutput(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            reader_left.set()
            raise
        except OSError as error:
            raise OutputError(f"cannot write standard output: {error.strerror}") from None


def guard_standard_streams() -> None:
    # A closed stream's number would go to the next file opened, and what is printed with it.
    if sys.stderr is None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR)
        sys.stderr = open(_STDERR, "w", errors="replace", closefd=False)  # noqa: SIM115
    if (given := sys.stdout) is None:
        os.dup2(os.open(os.devnull, os.O_RDONLY), _STDOUT)  # so that every write fails
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(_StandardOutput(_STDOUT, "w", closefd=False)),
        encoding=getattr(given, "encoding", None),
        errors=getattr(given, "errors", None),
        line_buffering=os.isatty(_STDOUT),
    )
