"""What the encodings into clauses share. They work on tables: many rows of one width at once."""

from dataclasses import dataclass
from math import prod

import numpy as np

from satl0.base.arrays import Array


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
