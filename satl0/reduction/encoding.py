"""What the encodings into clauses share. They work on tables: many rows of one width at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import TypeVar

import numpy as np

from satl0.base.arrays import Array

Bit = TypeVar("Bit")  # a literal, or an array with one for each row


@dataclass
class FreshVariables:
    highest: int

    def take(self, *shape: int) -> Array:
        """An array of the next unused variables."""
        first = self.highest + 1
        self.highest += prod(shape)
        return np.arange(first, self.highest + 1, dtype=np.int32).reshape(shape)


def clause_table(*places: Array) -> Array:
    """A clause for each entry of these arrays of one shape, with a literal from each array."""
    return np.stack([literals.ravel() for literals in places], axis=1)


def ways_to_exceed(bits: Sequence[Bit], bound: int) -> Iterator[tuple[Bit, list[Bit]]]:
    """A sum is too large if it has a 1 where the bound has a 0, and all the bound's 1s above.

    `bits` are the sum's, lowest first. This gives each such bit, with those of the higher 1s.
    """
    higher_ones: list[Bit] = []
    for place, bit in reversed(list(enumerate(bits))):
        if bound >> place & 1:
            higher_ones.append(bit)
        else:
            yield bit, higher_ones.copy()
