"""The real solutions of sparse equations, as a point and an orthonormal basis."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import linalg

from satl0.algebra.equations import Equations
from satl0.base.arrays import Array
from satl0.base.errors import NoChild
from satl0.runtime.child import in_a_child
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import Turns

_ZERO = 1e-9  # a smaller multiple of the right-hand side is rounding error
_RANK_TOLERANCE = 1e-13  # for each column; well above float64's error, which substitution adds to
_WORK_IN_A_SECOND = 10**10  # unknowns times the square of the free ones; roughly

Space = tuple[Array, Array]


def solution_space(equations: Equations) -> Turns[Space | None]:
    """(x0, K): the least-norm solution and a basis of the kernel. None if none was found.

    A factorisation can't be interrupted. So a long one runs in a child process, which can be
    killed. Raises ChildFailed if that dies.
    """
    yield (seconds := equations.unknowns * len(equations.peeling.free) ** 2 / _WORK_IN_A_SECOND)
    if seconds > 1:
        with suppress(NoChild):
            return (yield from in_a_child(_only_result, replace(equations, deadline=NEVER)))
    return _solution_space(equations)


def _only_result(equations: Equations) -> Iterator[Space | None]:
    yield _solution_space(equations)


def _solution_space(equations: Equations) -> Space | None:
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
