"""The real solutions of sparse equations, as a point and an orthonormal basis."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import linalg

from satl0.algebra.equations import Equations
from satl0.base.arrays import Array
from satl0.runtime.child import Child, NoChild
from satl0.runtime.deadline import NEVER

_ZERO = 1e-9  # a smaller multiple of the right-hand side is rounding error
_RANK_TOLERANCE = 1e-13  # for each column; well above float64's error, which substitution adds to
_WORK_IN_A_SECOND = 10**10  # unknowns times the square of the free ones; roughly
_MOMENT = 0.05  # seconds between looks at the deadline

Space = tuple[Array, Array]


def solution_space(equations: Equations) -> Space | None:
    """(x0, K): the least-norm solution and a basis of the kernel. None if none was found.

    A factorisation can't be interrupted. So under a time limit a long one runs in a child process,
    which can be killed. Raises ChildFailed if that dies.
    """
    work = equations.unknowns * len(equations.peeling.free) ** 2
    if equations.deadline == NEVER or work <= _WORK_IN_A_SECOND:
        return _solution_space(equations)
    try:
        with Child(_in_a_child, replace(equations, deadline=NEVER)) as child:
            while (result := child.poll(_MOMENT)) is None:
                equations.deadline.check()
    except NoChild:
        return _solution_space(equations)
    return result or None


def _in_a_child(equations: Equations) -> Iterator[Space | tuple[()]]:
    yield _solution_space(equations) or ()  # None would mean that there is no result yet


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
