"""Catch CaDiCaL's binary DRAT proof, and turn it into text on the formula's own variables.

CaDiCaL ignores write errors, so a proof that it wrote to a full disk would be cut in silence. It
writes to a pipe instead, and this process stores what arrives.
"""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import IO, Self

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import OutputError
from satl0.cdcl.adapter import NO_ROOM_FOR_A_PROOF
from satl0.runtime.background import running
from satl0.runtime.pipes import private_pipe

_BYTES_AT_ONCE = 1 << 20
# In binary DRAT the literals v and -v have the codes 2 v and 2 v + 1, and 0 ends a line.
_END, _DELETE = 0, 1  # the code 1 is free, so it can stand for the mark of a deletion


class ProofPipe:
    """Hand `descriptor` to the solver's process. Leave the `with` block after that has ended."""

    def __init__(self, names: Array) -> None:
        """The solver's variable v is the formula's `names[v - 1]`."""
        self._names = names
        incoming, self._outgoing = private_pipe()
        self.descriptor = self._outgoing.fileno()
        self._keeping = ExitStack()
        # The copying needs no cancelling: it ends when the last writer has closed the pipe.
        keeper = running(lambda: self._keep(incoming), cancel=lambda: None)
        self._kept = self._keeping.enter_context(keeper)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._keeping:
            self._outgoing.close()
            self._kept.exception()

    def text(self) -> Iterator[bytes]:
        """The proof, up to and with its empty clause."""
        try:
            stored = self._kept.result()
        except OSError as error:
            raise OutputError(NO_ROOM_FOR_A_PROOF.format(error.strerror)) from None
        stored.seek(0)
        words, pending = _words(self._names), b""
        while piece := stored.read(_BYTES_AT_ONCE):
            lines, zero, pending = (pending + piece).rpartition(b"\0")
            lines += zero
            empty_clause = (b"\0" + lines).find(b"\0a\0")
            if empty_clause >= 0:
                lines = lines[: empty_clause + 2]
            if lines:
                yield words[_codes(lines)].tobytes().replace(b"\0", b"")
            if empty_clause >= 0:
                return

    def _keep(self, pipe: IO[bytes]) -> IO[bytes]:
        with pipe:
            try:
                stored = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, _close_quietly, stored)
                shutil.copyfileobj(pipe, stored)
                stored.flush()
                return stored
            finally:
                while pipe.read(_BYTES_AT_ONCE):  # even on a full disk, the solver must not block
                    pass


def _close_quietly(file: IO[bytes]) -> None:
    with suppress(OSError):  # closing tries the failed write again
        file.close()


def _words(names: Array) -> Array:
    """The text of each code, padded with zero bytes."""
    literals = (b"%d " % literal for name in names.tolist() for literal in (name, -name))
    return np.array([b"0\n", b"d ", *literals])


def _codes(lines: bytes) -> Array:
    """Decode whole lines. Each is the letter a or d, then numbers of seven bits a byte."""
    data = np.frombuffer(lines, np.uint8)
    ends = np.flatnonzero(data < 0x80) + 1
    starts = np.concatenate([[0], ends[:-1]])
    place_in_number = np.arange(len(data)) - np.repeat(starts, ends - starts)
    codes = np.add.reduceat((data & 0x7F).astype(np.int64) << 7 * place_in_number, starts)
    is_letter = np.concatenate([[True], codes[:-1] == _END])
    is_addition = is_letter & (codes == ord("a"))
    return np.where(is_letter, _DELETE, codes)[~is_addition]
