"""Names for the kinds of array, for annotations, and what NumPy does too slowly."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# SciPy ships no annotations, and naming its classes here would make every module import it.
Sparse: TypeAlias = Any
Matrix: TypeAlias = Any  # dense or sparse


def distinct(values: Array) -> Array:
    """As `np.unique`, whose first call imports masked arrays: a thirtieth of a small solve."""
    ordered = np.sort(values, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
