"""The real solutions of sparse equations, as a point and an orthonormal basis."""

import numpy as np
from scipy import linalg

from satl0.algebra.equations import Equations
from satl0.base.arrays import Array

_ZERO = 1e-9  # a smaller multiple of the right-hand side is rounding error
_RANK_TOLERANCE = 1e-13  # for each column; well above float64's error, which substitution adds to


def solution_space(equations: Equations) -> tuple[Array, Array] | None:
    """(x0, K): the least-norm solution and a basis of the kernel. None if none was found."""
    core = equations.core_matrix(None)
    if not np.isfinite(core).all():
        return None
    lifted = equations.lift(_null_space(core))
    t = lifted[-1]
    if np.abs(t).max(initial=0) < _ZERO:
        return None
    equations.deadline.check()
    best = np.abs(t).argmax()
    x0 = lifted[:-1, best] / t[best]
    K = np.linalg.qr(np.delete(lifted[:-1] - np.outer(x0, t), best, axis=1))[0]
    return x0 - K @ (K.T @ x0), K


def _null_space(M: Array) -> Array:
    """By pivoted QR, since the rank is not known."""
    n = M.shape[1]
    if not M.any():
        return np.eye(n)
    M /= np.maximum(np.abs(M).max(axis=1, keepdims=True), 1)
    R, order = linalg.qr(M, mode="r", pivoting=True, overwrite_a=True, check_finite=False)
    rank = np.count_nonzero(np.abs(R.diagonal()) > _RANK_TOLERANCE * n * abs(R[0, 0]))
    basis = np.empty((n, n - rank))
    basis[order[:rank]] = -linalg.solve_triangular(R[:rank, :rank], R[:rank, rank:])
    basis[order[rank:]] = np.eye(n - rank)
    return basis
