"""The control: the solution of M w = b with the least l2 norm, which is rarely a sparse one.

It stands in for l1 to show that l1 is needed. Where M has no kernel there is only one solution, and
least squares does just as well.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.runtime.deadline import Deadline
from satl0.sparse.precision import in_precision

_TOLERANCE = 1e-7  # of the gradient, relative to its start
_STEPS_PER_COLUMN = 4  # one would do in exact arithmetic
_SPARE_STEPS = 100


def least_squares(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    return least_squares_of_product([sparse.csr_array(M)], B, deadline)


def least_squares_of_product(
    factors: Sequence[Sparse], B: Array, deadline: Deadline, tolerance: float = _TOLERANCE
) -> Array:
    """Conjugate gradients on the normal equations (CGLS), for all right-hand sides at once.

    M is the product of `factors`, which may have many more entries than they do. Starting from
    zero keeps the iterates in M's row space, so the limit has the least norm.
    """
    factors = [in_precision(factor, np.float64) for factor in factors]
    forwards, backwards = factors[::-1], [factor.T for factor in factors]
    unknowns = factors[-1].shape[1]
    W, open_columns = np.zeros((unknowns, B.shape[1])), np.arange(B.shape[1])
    w, residual = W.copy(), np.array(B, np.float64)
    direction = _through(backwards, residual)
    size = _squares(direction)
    small = tolerance**2 * size
    for _ in range(_STEPS_PER_COLUMN * min(len(B), unknowns) + _SPARE_STEPS):
        deadline.check()
        if (done := size <= small).any():
            W[:, open_columns[done]] = w[:, done]
            w, residual, direction = w[:, ~done], residual[:, ~done], direction[:, ~done]
            size, small, open_columns = size[~done], small[~done], open_columns[~done]
        if not len(open_columns):
            break
        image = _through(forwards, direction)
        step = size / _squares(image)
        w += step * direction
        residual -= step * image
        gradient = _through(backwards, residual)
        previous, size = size, _squares(gradient)
        direction = gradient + size / previous * direction
    W[:, open_columns] = w
    return W


def _through(matrices: Sequence[Sparse], vectors: Array) -> Array:
    for matrix in matrices:
        vectors = matrix @ vectors
    return vectors


def _squares(columns: Array) -> Array:
    return np.einsum("ij,ij->j", columns, columns)
