"""The control: the solution of M w = b with the least l2 norm, which is rarely a sparse one."""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.runtime.deadline import Deadline

_TOLERANCE = 1e-7  # of the gradient, relative to its start
_STEPS_PER_COLUMN = 4  # one would do in exact arithmetic
_SPARE_STEPS = 100


def least_squares(
    M: Matrix, B: Array, integral: bool, deadline: Deadline, tolerance: float = _TOLERANCE
) -> Array:
    """Conjugate gradients on the normal equations (CGLS), for all right-hand sides at once.

    Starting from zero keeps the iterates in M's row space, so the limit has the least norm.
    """
    M = sparse.csr_array(M)
    # Unlike `astype`, this doesn't copy and sort the indices.
    M = sparse.csr_array((M.data.astype(np.float64, copy=False), M.indices, M.indptr), M.shape)
    transposed = M.T
    W, open_columns = np.zeros((M.shape[1], B.shape[1])), np.arange(B.shape[1])
    w, residual = W.copy(), np.array(B, np.float64)
    direction = transposed @ residual
    size = _squares(direction)
    small = tolerance**2 * size
    for _ in range(_STEPS_PER_COLUMN * min(M.shape) + _SPARE_STEPS):
        deadline.check()
        if (done := size <= small).any():
            W[:, open_columns[done]] = w[:, done]
            w, residual, direction = w[:, ~done], residual[:, ~done], direction[:, ~done]
            size, small, open_columns = size[~done], small[~done], open_columns[~done]
        if not len(open_columns):
            break
        image = M @ direction
        step = size / _squares(image)
        w += step * direction
        residual -= step * image
        gradient = transposed @ residual
        previous, size = size, _squares(gradient)
        direction = gradient + size / previous * direction
    W[:, open_columns] = w
    return W


def _squares(columns: Array) -> Array:
    return np.einsum("ij,ij->j", columns, columns)
