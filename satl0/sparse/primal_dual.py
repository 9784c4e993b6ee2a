"""Basis pursuit by the primal-dual hybrid gradient method, for large sparse matrices.

A factorisation of a random formula's matrix fills in, so this one only multiplies. On a
curriculum's samples the iterate rounds to the solution after ten or twenty steps, at any size.
"""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.deadline import Deadline
from satl0.sparse.power_iteration import irregular_vector, largest_eigenvalue

_STEPS_BETWEEN_CHECKS = 4
_MOST_STEPS = 4000
_STEPS_WITHOUT_SUCCESS = 300  # an integer solution that takes longer than this rarely exists
_THRESHOLD = 0.5
_POWER_STEPS = 30
_STEP_MARGIN = 1.05  # since power iteration falls short of the norm


def primal_dual(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    kind: type = np.float32 if integral else np.float64
    M, B = _unit_rows(sparse.csr_array(M), B)
    M, B = M.astype(kind), B.astype(kind)
    transposed, tau = M.T.tocsr(), _step_sizes(M)
    # With the dual step at 1, scaling b is what balances the two steps.
    size = 1 if integral else np.abs(tau * (transposed @ B)).max(axis=0) + 1e-30
    B /= size
    threshold = kind(_THRESHOLD) * tau

    W = np.zeros((M.shape[1], B.shape[1]), kind)
    w, dual, open_columns = W.copy(), -B, np.arange(B.shape[1])
    last_success = 0
    for steps in range(0, _MOST_STEPS, _STEPS_BETWEEN_CHECKS):
        for _ in range(_STEPS_BETWEEN_CHECKS):
            deadline.check()
            previous, w = w, w - tau * (transposed @ dual)
            w -= np.minimum(np.maximum(w, -threshold), threshold)
            residual = M @ (2 * w - previous) - B
            dual += residual
        done = np.maximum(np.abs(residual).max(axis=0), np.abs(w - previous).max(axis=0)) < 1e-6
        if integral:
            rounded = np.rint(w)
            exact = np.abs(M @ rounded - B).max(axis=0) < 1e-4
            w[:, exact] = rounded[:, exact]
            done |= exact
        W[:, open_columns] = w
        if done.any():
            last_success, open_columns = steps, open_columns[~done]
            w, dual, B = (np.compress(~done, part, axis=1) for part in (w, dual, B))
        if done.all() or (integral and steps - last_success > _STEPS_WITHOUT_SUCCESS):
            break
    return W * size


def _unit_rows(M: Sparse, B: Array) -> tuple[Sparse, Array]:
    """Drop empty and repeated rows, which cost time and skew the steps, and normalise the rest."""
    fingerprints = M @ irregular_vector(M.shape[1])
    rows = np.sort(np.unique(fingerprints, return_index=True)[1])
    rows = rows[fingerprints[rows] != 0]
    M = M[rows]
    weights = 1 / np.sqrt(M.multiply(M).sum(axis=1))
    return sparse.csr_array(sparse.diags_array(weights) @ M), B[rows] * weights[:, None]


def _step_sizes(M: Sparse) -> Array:
    """A step for each column, as large as convergence allows: ||M diag(tau) M^T|| < 1."""
    tau = 1 / np.maximum(M.multiply(M).sum(axis=0), 1e-12)
    norm = largest_eigenvalue(lambda w: tau * (M.T @ (M @ w)), len(tau), _POWER_STEPS, M.dtype)
    return (tau / (_STEP_MARGIN * norm))[:, None].astype(M.dtype)
