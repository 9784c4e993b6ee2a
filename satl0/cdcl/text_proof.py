"""A CaDiCaL in this process that writes its DRAT proof, as text, to a temporary file.

CaDiCaL holds the GIL, so no thread could empty a pipe for it, as `drat.py` does for a child. It
also ignores write errors. The C library records them, so `ferror` tells whether the proof is whole.
"""

import ctypes
import mmap
import os
import tempfile
from contextlib import suppress

from satl0.base.errors import OutputError
from satl0.cdcl.adapter import NO_ROOM_FOR_A_PROOF, CdclSolver

_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_has_failed = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(
    ("ferror", ctypes.CDLL("ucrtbase" if os.name == "nt" else None))
)


class TracingCadical(CdclSolver):
    def __init__(self, name: str) -> None:
        try:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        except OSError as error:
            raise OutputError(NO_ROOM_FOR_A_PROOF.format(error.strerror)) from None
        super().__init__(name)
        self.configure(binary=False)
        self.trace(self._file)

    def proof_length(self) -> int:
        """In bytes, so far."""
        self.flush_proof()
        return os.fstat(self._file.fileno()).st_size

    def proof_lines(self, length: int) -> list[str]:
        """The lines in the first `length` bytes of the proof."""
        if _has_failed(_pointer_in(self._proof_stream, None)):
            raise OutputError(NO_ROOM_FOR_A_PROOF.format("a write failed"))
        if not length:
            return []
        # Reading the file would move the position at which CaDiCaL writes.
        with mmap.mmap(self._file.fileno(), length, access=mmap.ACCESS_READ) as text:
            return str(text, "ascii").splitlines()

    def close(self) -> None:
        self.flush_proof()  # or at exit it would go to whichever file has the descriptor by then
        super().close()
        with suppress(OSError):
            self._file.close()
