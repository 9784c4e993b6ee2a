"""Names for the kinds of array, for annotations, and what NumPy lacks or does too slowly."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# SciPy ships no annotations, and naming its classes here would make every module import it.
Sparse: TypeAlias = Any
Matrix: TypeAlias = Any  # dense or sparse


def distinct(values: Array) -> Array:
    """As `np.unique`, without the slow import of masked arrays that its first call makes."""
    ordered = np.sort(values, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def grouped(labels: Array, kinds: int) -> Iterator[Array]:
    """For each label below `kinds`, the places that have it, in rising order."""
    places = np.argsort(labels, kind="stable")
    starts = np.searchsorted(labels[places], np.arange(kinds + 1)).tolist()
    return (places[start:end] for start, end in pairwise(starts))


def index_type(largest: int) -> type[np.signedinteger]:
    """The narrower of SciPy's two types of index that holds this number. It saves memory."""
    return np.int32 if largest <= np.iinfo(np.int32).max else np.int64


def random_keys(count: int) -> Array:
    """64-bit keys whose sums tell sets apart, with a chance of 2^-64 that two sets clash.

    Use them only where a clash is harmless, as in an engine, whose findings are checked.
    """
    return np.frombuffer(Random(0).randbytes(8 * count), np.uint64)
