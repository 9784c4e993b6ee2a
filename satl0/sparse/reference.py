"""Basis pursuit by general solvers, one right-hand side at a time: slow, and trusted."""

from contextlib import suppress

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import InputError
from satl0.runtime.deadline import Deadline


def with_highs(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    """The linear programme in the positive and negative parts of w."""
    from scipy.optimize import linprog

    M, B = _live_rows(M, B)
    p = M.shape[1]
    both, W = sparse.hstack([M, -M]), np.zeros((p, B.shape[1]))
    for sample, b in enumerate(B.T):
        deadline.check()
        limit = {"time_limit": deadline.remaining}
        result = linprog(np.ones(2 * p), A_eq=both, b_eq=b, options=limit)
        if result.success:
            W[:, sample] = result.x[:p] - result.x[p:]
    deadline.check()
    return W


def with_cvxpy(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    try:
        import cvxpy
    except ImportError:
        raise InputError("cvxpy is not installed; install it, or use --l1 highs") from None

    M, B = _live_rows(M, B)
    w, b = cvxpy.Variable(M.shape[1]), cvxpy.Parameter(M.shape[0])
    problem = cvxpy.Problem(cvxpy.Minimize(cvxpy.norm1(w)), [M @ w == b])
    W = np.zeros((M.shape[1], B.shape[1]))
    for sample in range(B.shape[1]):
        deadline.check()
        b.value = B[:, sample]
        with suppress(cvxpy.SolverError):
            problem.solve(solver="CLARABEL", time_limit=deadline.remaining)
            if w.value is not None:
                W[:, sample] = w.value
    deadline.check()
    return W


def _live_rows(M: Matrix, B: Array) -> tuple[Sparse, Array]:
    M = sparse.csr_array(M, dtype=np.float64)
    live = np.diff(M.indptr) > 0
    return M[live], B[live].astype(np.float64)
