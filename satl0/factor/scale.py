"""The two kinds of SCALE in section 4.1, and equality up to what factorisation leaves open."""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Matrix, Sparse
from satl0.sparse.operands import as_matrix, column_lengths
from satl0.sparse.power_iteration import irregular_vector

_ROUNDING_ERROR = 1e-12  # of a sum of a column's entries, relative to the smallest


def snap(X: Matrix) -> Sparse:
    """Scale each column so that its large entries are near 1, and round to {-1, 0, 1}."""
    X = sparse.csc_array(as_matrix(X, "X"), dtype=np.float32)
    if X.has_canonical_format and (np.abs(X.data) == 1).all():  # as grouping leaves it
        filled = np.diff(X.indptr) > 0
        return X if filled.all() else X[:, filled]
    column = np.repeat(np.arange(X.shape[1]), np.diff(X.indptr))
    size, level = np.abs(X.data), abs(X).max(axis=0).toarray().ravel()
    for _ in range(3):
        large = size > level[column] / 2
        count = np.bincount(column, large, X.shape[1])
        level = np.bincount(column, size * large, X.shape[1]) / np.maximum(count, 1)
    X = sparse.csc_array((np.sign(X.data) * large, X.indices, X.indptr), X.shape, copy=True)
    X.eliminate_zeros()
    return X[:, count > 0]


def normalise(X: Matrix, A: Matrix) -> Sparse:
    """Scale the columns so that those of A X have length 1."""
    A = as_matrix(A, "A")
    X = sparse.csc_array(as_matrix(X, "X", rows=A.shape[1]))
    lengths = column_lengths(sparse.csc_array(A @ X))
    live = lengths > 1e-12 * lengths.max(initial=0)
    return sparse.csc_array(X[:, live] @ sparse.diags_array(1 / lengths[live]))


def same_columns(X: Matrix, other: Matrix) -> bool:
    """Whether two matrices are equal up to the order, the signs and the scale of their columns."""
    X, other = as_matrix(X, "X"), as_matrix(other, "the other matrix")
    if X.shape != other.shape:
        return False
    if _same_fingerprints(sparse.csc_array(X), sparse.csc_array(other)):
        return True
    matches = sparse.csr_array(abs(_unit(X).T @ _unit(other)) > 1 - 1e-9)
    return bool(matches.sum(axis=0).all() and matches.sum(axis=1).all())


def _unit(M: Matrix) -> Sparse:
    M = sparse.csc_array(M, dtype=np.float64)
    return M @ sparse.diags_array(1 / np.maximum(column_lengths(M), 1e-30))


def _same_fingerprints(X: Sparse, other: Sparse) -> bool:
    """Whether the columns are non-zero and equal up to order and sign, by one generic projection.

    This is the usual case, and far cheaper than the angles between all columns that overlap.
    """
    probe = irregular_vector(X.shape[0])
    ours, theirs = (np.sort(np.abs(M.T @ probe)) for M in (X, other))
    rounding = _ROUNDING_ERROR * np.abs(X.data).min(initial=1)
    return bool((ours > rounding).all() and (np.abs(ours - theirs) <= rounding).all())
