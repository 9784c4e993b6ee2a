"""The root's problem A X w = 1: its size, its kernel, and whether it needs l1 at all."""

import numpy as np
from numpy.random import default_rng
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.base.errors import OutOfTime
from satl0.reduction.system import System
from satl0.runtime.deadline import Deadline
from satl0.solving.taught import RootProblem
from satl0.sparse.least_squares import least_squares_of_product
from satl0.sparse.operands import distinct_rows
from satl0.sparse.signed import centring

_MOST_COLUMNS_FOR_A_RANK = 200  # a few milliseconds; with more, the kernel gets only a lower bound
# Where A and A X both have a large kernel, as a share of their columns, least squares settles on
# wrong values long before it converges. There a rough solution that breaks many equations is taken
# for a failure. Any closer call is run to the end.
_LARGE_KERNEL, _ROUGH_TOLERANCE, _CLEARLY_BROKEN = 0.1, 1e-2, 200
# To compare rows, entries are multiplied by this and rounded. The factor 2 keeps halves exact. The
# other is odd, since each further factor 2 would cost a bit of a product modulo 2^64.
_FIXED_POINT = np.float64(2 * 999_983)


def root_problem(system: System, X: Sparse, deadline: Deadline) -> RootProblem:
    """The product A X is formed only where it is small."""
    T = centring(system.A)
    A, X = sparse.csr_array(T @ system.A), sparse.csc_array(X)
    rows, columns = _distinct_equations(A, X), X.shape[1]
    A, b = A[rows], (T @ system.b)[rows, None]
    exact, rank = columns <= _MOST_COLUMNS_FOR_A_RANK, min(len(rows), columns)
    if exact and rank:
        rank = int(np.linalg.matrix_rank((A @ X).toarray()))
    try:
        solves = _least_squares_solves(system, A, X, b, deadline)
    except OutOfTime:  # the student's model is worth more than this remark on it
        solves = None
    return RootProblem(len(rows), columns, columns - rank, exact, solves)


def _distinct_equations(A: Sparse, X: Sparse) -> Array:
    """The first of each set of equal rows of A X, without the zero rows.

    Rows are compared by their products with a random vector, modulo 2^64, where sums are exact.
    """
    fingerprints = default_rng(0).integers(2**64, size=X.shape[1], dtype=np.uint64)
    for factor in (X, A):
        integers = np.rint(factor.data * _FIXED_POINT).astype(np.int64).view(np.uint64)
        like = type(factor)((integers, factor.indices, factor.indptr), factor.shape)
        fingerprints = like @ fingerprints
    return distinct_rows(fingerprints)


def _least_squares_solves(
    system: System, A: Sparse, X: Sparse, b: Array, deadline: Deadline
) -> bool:
    shapes = (len(b), X.shape[1]), system.A.shape
    if all(columns - rows >= _LARGE_KERNEL * columns for rows, columns in shapes):
        rough = X @ least_squares_of_product([A, X], b, deadline, _ROUGH_TOLERANCE)[:, 0]
        if np.count_nonzero(system.A @ np.rint(rough) != system.b) >= _CLEARLY_BROKEN:
            return False
    return system.decode(X @ least_squares_of_product([A, X], b, deadline)[:, 0]) is not None
