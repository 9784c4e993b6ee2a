"""min ||w||_1 subject to M w = b, for every column b of B: the choice of solver."""

from collections.abc import Callable

import numpy as np

from satl0.arrays import Array, Matrix
from satl0.errors import OptionError
from satl0.process.deadline import NEVER, Deadline
from satl0.sparse.douglas_rachford import douglas_rachford
from satl0.sparse.gradient import gradient
from satl0.sparse.omp import omp
from satl0.sparse.primal_dual import primal_dual
from satl0.sparse.reference import with_cvxpy, with_highs

L1Solver = Callable[[Matrix, Array, bool, Deadline], Array]

_MOST_DENSE_COLUMNS = 600


def batch(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    """One factorisation for all right-hand sides where it is cheap, and sparse products beyond."""
    solver = douglas_rachford if M.shape[1] <= _MOST_DENSE_COLUMNS else primal_dual
    return solver(M, B, integral, deadline)


SOLVERS: dict[str, L1Solver] = {
    "batch": batch,
    "omp": omp,
    "gradient": gradient,
    "highs": with_highs,
    "cvxpy": with_cvxpy,
}


def minimise_l1(
    M: Matrix,
    B: Array,
    solver: str | L1Solver = "batch",
    *,
    integral: bool = False,
    deadline: Deadline = NEVER,
) -> Array:
    """W of shape (p, q), for M of shape (m, p) and B of shape (m, q).

    `integral` says that the minimisers are integers, so a solver may stop as soon as its iterate
    rounds to an exact solution. A column that wasn't solved holds the last iterate: grade it.
    """
    if isinstance(solver, str):
        if solver not in SOLVERS:
            raise OptionError(f"unknown l1 solver {solver!r}; choose from {', '.join(SOLVERS)}")
        solver = SOLVERS[solver]
    if 0 in (M.shape[1], B.shape[1]):
        return np.zeros((M.shape[1], B.shape[1]))
    return solver(M, B, integral, deadline)
