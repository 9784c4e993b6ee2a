"""Rows of literals in a form that a child process reads without importing NumPy."""

from collections.abc import Iterator
from itertools import pairwise

Packed = tuple[bytes, bytes]  # 32-bit literals, and the 64-bit start of each row


def unpack(packed: Packed) -> Iterator[list[int]]:
    literals = memoryview(packed[0]).cast("i")
    for start, end in pairwise(memoryview(packed[1]).cast("q")):
        yield literals[start:end].tolist()
