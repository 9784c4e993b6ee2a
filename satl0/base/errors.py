"""The errors that are the input's fault, or the clock's."""


class InputError(ValueError):
    """A file or an argument can't be used. The message is one line that names the cause."""


class OptionError(InputError):
    """Options are out of range or contradict each other."""


class OutOfTime(Exception):
    """The deadline passed."""


class OutputError(InputError):
    """A file or a stream could not be written."""
