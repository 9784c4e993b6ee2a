"""Open any input: a path, "-" for standard input, or a file object; plain or compressed.

gz, xz, bz2 and zst are recognised by their content, whatever the name. The old lzma format has no
magic number, so it is recognised by the suffix `.lzma`.
"""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, BinaryIO, TextIO, cast

from xopen import xopen

from satl0.base.errors import InputError, OutOfTime
from satl0.base.files import FilePath

Source = FilePath | IO[str] | IO[bytes]

_ENCODING = "utf-8-sig"
_BYTES_AHEAD = 1 << 20  # far more than the comments before a header


class DamagedArchive(InputError):
    """`cause` is the message without the file's name, for a reader that can add a line number."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


def name_of(source: Source) -> str:
    """What to call the source in a message."""
    if isinstance(source, str | bytes | os.PathLike):
        return "standard input" if source == "-" else os.fsdecode(source)
    if not callable(getattr(source, "read", None)):
        raise InputError(f"expected a path or an open file, not {type(source).__name__}")
    name = getattr(source, "name", None)
    return name if name and isinstance(name, str) else "the stream"


@contextmanager
def open_binary(source: Source) -> Iterator[BinaryIO]:
    """The unpacked bytes, as a stream that cannot seek. Any failure to read is an InputError.

    A file object is read from where it stands, and is left open.
    """
    name = name_of(source)

    def unreadable(error: Exception) -> InputError:
        return InputError(f"cannot read {name}: {error}")

    def damaged(error: Exception) -> InputError:
        cause = f"the archive is damaged or cut short ({error}); get it again"
        return DamagedArchive(f"{name}: {cause}", cause)

    with ExitStack() as stack:
        file: Any = source
        try:
            if source == "-":
                file = getattr(sys.stdin, "buffer", sys.stdin)
            elif isinstance(source, str | bytes | os.PathLike):
                file = stack.enter_context(open(source, "rb"))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"cannot read {name}: {cause}; check the path") from None
        packed = io.BufferedReader(_Reader(file, unreadable))
        # xopen is given no name, so it picks the decompressor by the content.
        is_lzma = name.lower().endswith(".lzma") and not isinstance(file, io.TextIOBase)
        is_lzma &= not packed.peek().startswith(b"PK")  # release 0.1.0 stored a zip under any name
        unpacked = stack.enter_context(
            xopen(packed, "rb", threads=0, format="xz" if is_lzma else None)
        )
        yield cast(BinaryIO, io.BufferedReader(_Reader(unpacked, damaged)))


@contextmanager
def open_text(source: Source, errors: str = "replace") -> Iterator[TextIO]:
    """As `open_binary`, decoded as UTF-8, with every line ending read as a newline."""
    with open_binary(source) as file:
        yield io.TextIOWrapper(file, encoding=_ENCODING, errors=errors)


@contextmanager
def open_text_with_start(source: Source) -> Iterator[tuple[TextIO, str]]:
    """As `open_text`, with a look at how the text starts, since a pipe can't be opened twice."""
    with open_binary(source) as file:
        ahead = io.BufferedReader(cast(io.RawIOBase, file), _BYTES_AHEAD)
        start = ahead.peek().decode(_ENCODING, "replace")
        yield io.TextIOWrapper(ahead, encoding=_ENCODING, errors="replace"), start


class _Reader(io.RawIOBase):
    """The bytes of a text or binary file. `failure` makes the error to raise if reading fails."""

    def __init__(self, file: IO[Any], failure: Callable[[Exception], InputError]) -> None:
        self._file, self._failure = file, failure
        self._pending = b""  # text may encode to more bytes than were asked for

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending or self._next(len(buffer))
        size = min(len(data), len(buffer))
        buffer[:size], self._pending = data[:size], data[size:]
        return size

    def _next(self, size: int) -> bytes:
        try:
            data = self._file.read(size)
            return data.encode(errors="replace") if isinstance(data, str) else bytes(data)
        except (InputError, OutOfTime, MemoryError):
            raise
        except Exception as error:  # every decompressor has an error class of its own
            raise self._failure(error) from None
