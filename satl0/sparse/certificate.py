"""Jump from an approximate l1 minimiser to the exact one, and prove it by duality."""

import numpy as np

from satl0.base.arrays import Array

_TOLERANCE = 1e-7  # relative, for zero weights, the residual and the gap to the dual bound


def polish(Q: Array, C: Array, W: Array, dual: Array) -> tuple[Array, Array]:
    """Least squares on the support of each row of W, and which results minimise ||w||_1.

    A solution w of Q w = c does if some y in the row space of Q equals sign(w) on its support and
    has no entry beyond 1. The candidate y is the one nearest to `dual` with those signs.
    """
    W = _solve_on(Q, W != 0, C @ Q)
    W *= np.abs(W) > _TOLERANCE * np.abs(W).max(axis=1, keepdims=True)
    residual = W @ Q.T - C
    feasible = np.vecdot(residual, residual) <= _TOLERANCE**2 * np.vecdot(C, C)
    y = dual @ Q.T @ Q
    y += _solve_on(Q, W != 0, np.sign(W) - y) @ Q.T @ Q
    bound = np.vecdot(y, W) / np.maximum(np.abs(y).max(axis=1), 1)
    return W, feasible & (np.abs(W).sum(axis=1) <= (1 + _TOLERANCE) * bound)


def _solve_on(Q: Array, support: Array, R: Array) -> Array:
    """Each row u is zero off its support S, and on it Q_S^T Q_S u = r. Large S are left at zero."""
    U, sizes = np.zeros_like(R), support.sum(axis=1)
    for size in np.unique(sizes[(sizes > 0) & (sizes <= len(Q) // 2)]):
        rows = np.flatnonzero(sizes == size)
        S = np.nonzero(support[rows])[1].reshape(-1, size)
        columns = Q.T[S]
        gram = columns @ columns.mT + 1e-12 * np.eye(size)  # columns may repeat
        U[rows[:, None], S] = np.linalg.solve(gram, R[rows[:, None], S, None])[..., 0]
    return U
