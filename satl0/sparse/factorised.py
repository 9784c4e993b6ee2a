"""Basis pursuit where the matrix is small enough to factorise, with a proof for each answer.

Three methods take their turn, each with the samples that are still open: the compiled kernel's
guesses, Douglas-Rachford splitting, and the simplex method.
"""

from math import ceil

import numpy as np

from satl0.base.arrays import Array, Matrix
from satl0.base.errors import InputError
from satl0.base.kernels import is_built
from satl0.runtime.blas import one_blas_thread
from satl0.runtime.cores import in_threads, runs_of
from satl0.runtime.deadline import Deadline
from satl0.sparse.douglas_rachford import douglas_rachford
from satl0.sparse.lost_equations import restore_lost_equations
from satl0.sparse.row_space import RowSpace
from satl0.sparse.vertex import optimal_vertices

FEW_COLUMNS = 600  # so many are always cheap to factorise
# How far a proof lets the equations and the bound be missed, relative to their size.
_TOLERANCE, _SINGLE_TOLERANCE = 5e-8, 1e-6
_NEARLY_WHOLE = 1e-5
_FEW_SAMPLES = 256  # take less time than starting a thread, if they are easy
_SHARES_FOR_A_THREAD = 4  # so that a slow core takes fewer
_MOST_WORK_IN_A_SHARE = 2 * 10**9  # about a second. After Ctrl-C, a thread still ends its share


def solve_factorised(M: Matrix, B: Array, integral: bool, deadline: Deadline, jobs: int) -> Array:
    """With `integral`, a minimiser that consists of integers is preferred, and is rounded."""
    deadline.check()
    tolerance = _SINGLE_TOLERANCE if np.float32 in (M.dtype, B.dtype) else _TOLERANCE
    with one_blas_thread(B.shape[1] > _FEW_SAMPLES):
        space = RowSpace(M)
        deadline.check()
        if space.leaves_no_choice:
            W = space.whitened(B) @ space.Q
        else:
            W, proved = _guess_and_prove(space, B, integral, tolerance, deadline, jobs)
            if len(rest := np.flatnonzero(~proved)):
                C = space.whitened(B[:, rest])
                W[rest] = _iterate_and_prove(space.Q, C, integral, deadline, jobs)
        restore_lost_equations(M, B, space, W, tolerance, deadline)
    return W.T


def _guess_and_prove(
    space: RowSpace, B: Array, integral: bool, tolerance: float, deadline: Deadline, jobs: int
) -> tuple[Array, Array]:
    """A row of W for each sample, and which of them the kernel filled with a proved minimiser."""
    (rank, columns), samples = space.Q.shape, B.shape[1]
    W = np.empty((samples, columns), B.dtype if integral and B.dtype == np.float32 else np.float64)
    if not is_built("satl0.sparse.pursuit_kernel"):
        return W, np.zeros(samples, bool)
    from satl0.sparse.pursuit_kernel import Projection

    if samples < columns:  # too few to repay multiplying T by Q
        projection, B = Projection(space.Q, space.Q), space.whitened(B).T
    else:
        projection, B = Projection(space.Q, space.T @ space.Q), space.reduced(B)
    B = B if B.dtype == np.float32 else B.astype(np.float64, copy=False)
    nearly_whole = _NEARLY_WHOLE if integral else 0

    def solve_share(share: slice) -> Array:
        deadline.check()
        return projection.solve(B[:, share], W[share], tolerance, nearly_whole, deadline)

    fair = max(_FEW_SAMPLES, ceil(samples / (_SHARES_FOR_A_THREAD * jobs)))
    length = min(fair, ceil(_MOST_WORK_IN_A_SHARE / (rank**2 * columns)))
    return W, np.concatenate(in_threads(solve_share, runs_of(length, samples), jobs))


def _iterate_and_prove(Q: Array, C: Array, integral: bool, deadline: Deadline, jobs: int) -> Array:
    """A minimiser with Q w = c for each row of C."""
    sizes = np.abs(C).max(axis=1, keepdims=True).clip(np.finfo(float).tiny)  # squares may overflow
    W, proved = douglas_rachford(Q, C / sizes, False, deadline, jobs)
    W *= sizes
    if len(rest := np.flatnonzero(~proved)):
        W[rest], solved = optimal_vertices(Q, C[rest].T, W[rest], deadline)
        if not solved.all():
            raise InputError("no l1 minimiser could be proved: the system is too badly scaled")
    return _in_integers(Q, C, W, deadline, jobs) if integral else W


def _in_integers(Q: Array, C: Array, W: Array, deadline: Deadline, jobs: int) -> Array:
    """The minimisers W. Each gives way to an integer solution of its norm, if one is found."""
    least, lengths = np.abs(W).sum(axis=1), np.linalg.norm(C, axis=1)

    def minimises(found: Array) -> Array:
        solves = np.linalg.norm(found @ Q.T - C, axis=1) <= _SINGLE_TOLERANCE * lengths
        return np.asarray(solves & (np.abs(found).sum(axis=1) <= (1 + _SINGLE_TOLERANCE) * least))

    found = np.rint(W)
    if len(rest := np.flatnonzero(~minimises(found))):
        found[rest] = np.rint(douglas_rachford(Q, C[rest], True, deadline, jobs)[0])
    return np.where(minimises(found)[:, None], found, W)
