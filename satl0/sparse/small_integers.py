"""Matrices of small integers, such as a discrete class's samples, at one byte for each entry.

A quarter to a half of such samples' entries are non-zero. Dense bytes then take less memory than
a sparse format, and products with them are exact and several times as fast.
"""

from copy import copy

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse, index_type

_ENTRIES_AT_ONCE = 1 << 16  # so that temporary arrays stay in the cache
_LONG_ROW = 2048  # NumPy is slow to add up rows much shorter than this
_MOST_IN_A_BYTE = 255


def as_bytes(M: Matrix) -> Matrix | None:
    """M with entries of type int8, or None if that would change any. What is sparse stays so."""
    if sparse.issparse(M):
        M = M if M.format in ("csr", "csc") else M.tocsr()
        data = as_bytes(M.data)
        return None if data is None else _with_data(M, data)
    if M.dtype == np.int8:
        return M
    small = np.empty(M.shape, np.int8)
    step = _rows_at_once(M)
    with np.errstate(invalid="ignore"):  # NaN and large numbers then fail the comparison
        for first in range(0, len(M), step):
            part, as_small = M[first : first + step], small[first : first + step]
            as_small[:] = part
            if (as_small != part).any():
                return None
    return small


def exact_product(M: Sparse, Y: Array) -> Array:
    """M Y for integer matrices, in the narrowest type in which no sum can overflow."""
    sizes = _with_data(M, np.abs(M.data, dtype=np.float64))
    largest_row_sum = int((sizes @ np.ones(M.shape[1])).max(initial=0))
    bound = largest_row_sum * max(int(Y.max(initial=0)), -int(Y.min(initial=0)))
    return np.asarray(M @ Y.astype(np.min_scalar_type(-bound - 1), copy=False))


def column_counts(M: Array) -> Array:
    """The number of non-zeros in each column."""
    rows, columns = M.shape
    together = max(1, _LONG_ROW // max(1, columns))  # rows, which are laid end to end
    whole = rows - rows % together
    long_rows = M[:whole].reshape(whole // together, together * columns)
    counts = np.zeros(together * columns, np.int64)
    for first in range(0, len(long_rows), _MOST_IN_A_BYTE):
        marked = long_rows[first : first + _MOST_IN_A_BYTE].astype(bool, copy=False)
        counts += marked.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return np.asarray(counts.reshape(together, columns).sum(axis=0) + (M[whole:] != 0).sum(axis=0))


def compressed(M: Array, kind: DTypeLike) -> Sparse:
    """As `csr_array(M, dtype=kind)`, which takes several times as long by way of coordinates."""
    rows, columns = M.shape
    index = index_type(max(M.size, rows, columns))
    entries = np.count_nonzero(M)
    data, indices = np.empty(entries, kind), np.empty(entries, index)
    starts = np.zeros(rows + 1, index)
    step = _rows_at_once(M)
    column_at = np.tile(np.arange(columns, dtype=index), step)
    row_ends = columns * np.arange(1, step + 1)
    for first in range(0, rows, step):
        part, done = M[first : first + step], int(starts[first])
        places = np.flatnonzero(part != 0)
        # The places are in range, and "clip" is faster than checking that.
        data[done : done + len(places)] = part.take(places, mode="clip")
        column_at.take(places, out=indices[done : done + len(places)], mode="clip")
        starts[first + 1 : first + step + 1] = done + places.searchsorted(row_ends[: len(part)])
    return sparse.csr_array((data, indices, starts), M.shape)


def _rows_at_once(M: Array) -> int:
    return max(1, len(M) * min(M.size, _ENTRIES_AT_ONCE) // max(1, M.size))


def _with_data(M: Sparse, data: Array) -> Sparse:
    """Other entries in the same places. The constructor would check the places again."""
    other = copy(M)
    other.data = data
    return other
