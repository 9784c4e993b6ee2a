"""Convert many decimal words at once, several times faster than `np.fromstring`."""

import numpy as np

from satl0.base.arrays import Array

PADDING = b" " * 8

# The 8 bytes that end with a word are read as one integer. For each number of digits, this mask
# keeps the low four bits of those digits, which are their values, and clears the bytes before them.
_DIGITS = np.array([0x0F0F0F0F0F0F0F0F >> 8 * (8 - n) << 8 * (8 - n) for n in range(9)], np.uint64)
# Each step joins neighbours: digits into pairs, pairs into fours, fours into the number.
_JOINS = ((10, 8, 0x00FF00FF00FF00FF), (100, 16, 0x0000FFFF0000FFFF), (10_000, 32, 0xFFFFFFFF))


def parse_integers(text: bytes, starts: Array, ends: Array) -> Array:
    """The values of the valid words `text[starts[i]:ends[i]]`. The text begins with PADDING."""
    first = np.frombuffer(text, np.uint8).take(starts)
    digits = ends - starts - (first < ord("0"))
    if digits.max(initial=0) > 8:
        # As floats, because an integer that overflows could wrap round to a valid one.
        return np.fromstring(text, np.float64, sep=" ")
    windows = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    values = windows[ends - 8] & _DIGITS.take(digits)
    for factor, shift, mask in _JOINS:
        values *= np.uint64((factor << shift) + 1)
        values >>= np.uint64(shift)
        values &= np.uint64(mask)
    return values.astype(np.int32) * (1 - 2 * (first == ord("-")).view(np.int8))
