"""A pipe between this process and one child, whose closing means something to the other side."""

import os
from typing import BinaryIO
from weakref import WeakSet

_FIRST_FREE_DESCRIPTOR = 3  # a child's standard streams overwrite those below it
_writing_ends: WeakSet[BinaryIO] = WeakSet()


def private_pipe() -> tuple[BinaryIO, BinaryIO]:
    """The ends to read and to write. A fork of this process doesn't keep the pipe open."""
    reading, writing = map(_beyond_the_standard_streams, os.pipe())
    ends = open(reading, "rb"), open(writing, "wb", buffering=0)  # noqa: SIM115
    _writing_ends.add(ends[1])
    return ends


def _beyond_the_standard_streams(descriptor: int) -> int:
    """A program may have closed those, and a new descriptor takes the lowest free number."""
    if descriptor >= _FIRST_FREE_DESCRIPTOR:
        return descriptor
    higher = _beyond_the_standard_streams(os.dup(descriptor))
    os.close(descriptor)
    return higher


def _close_in_a_fork() -> None:
    for end in list(_writing_ends):
        end.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_in_a_fork)
