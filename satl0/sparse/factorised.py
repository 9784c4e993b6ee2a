"""Basis pursuit where the matrix is small enough to factorise, with a proof for each answer.

Basis pursuit is min ||w||_1 subject to M w = b. The proof is by duality: if y is a combination of
M's rows with no entry beyond 1 in size, then no solution's norm is below y . w. A y that meets the
norm of w is a *dual certificate*.

M's rows are made orthonormal once, for all samples (`row_space.py`). Four methods then take their
turn, each with the samples that are still open:

1. Orthogonal matching pursuit guesses the support, and a certificate is sought for the guess. This
   settles nearly every sample whose minimiser is sparse.
2. The homotopy method makes a second guess, which is proved in the same way. It is slower, but also
   finds minimisers that are not sparse. Both are in `pursuit_kernel.pyx`, and are skipped if that
   wasn't built.
3. Ties can defeat both. Douglas-Rachford iterations then look for a solution and a certificate
   (`douglas_rachford.py`).
4. HiGHS's simplex method goes on from the last iterate (`vertex.py`). If that fails too, the result
   is an error.

Last, `lost_equations.py` restores any real equations that the factorisation took for rounding
errors. With many samples, NumPy's linear algebra library (BLAS) is held to one thread meanwhile, so
that this solver's own threads have the cores.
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
_NEARLY_WHOLE = 1e-5  # with `integral`, the kernel's weights must be this near to integers
_FEW_SAMPLES = 256  # so many easy samples take less time than starting a thread
# Threads take the samples in shares. With several for each thread, a slow one can take fewer.
_SHARES_FOR_A_THREAD = 4
# In multiplications, which take about a second. After Ctrl-C a thread still finishes its share, so
# shares must be short.
_MOST_WORK_IN_A_SHARE = 2 * 10**9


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
