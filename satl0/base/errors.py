"""The errors that are no bug: bad input, a time limit, or a failure of the system."""

from satl0.base.status import Stop


class InputError(ValueError):
    """A file or an argument can't be used. The message is one line that names the cause."""


class OptionError(InputError):
    """Options are out of range or contradict each other."""


class OutOfTime(Exception):
    """The deadline passed."""


class OutputError(InputError):
    """A file or a stream could not be written."""


class ChildFailed(Exception):
    """A child process could not start, crashed or ran out of memory. The message says which."""

    def __init__(self, message: str, stopped: Stop = Stop.CRASH) -> None:
        super().__init__(message)
        self.stopped = stopped


class NoChild(ChildFailed):
    """The system lets no process start, or this Python has no program to start."""
