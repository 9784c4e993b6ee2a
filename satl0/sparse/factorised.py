"""Basis pursuit where the matrix is small enough to factorise, with a proof for each answer.

Three methods take their turn, each with the samples that are still open: a greedy guess,
Douglas-Rachford splitting, and the simplex method.
"""

import numpy as np

from satl0.base.arrays import Array, Matrix
from satl0.base.kernels import is_built
from satl0.runtime.cores import in_threads, shares
from satl0.runtime.deadline import Deadline
from satl0.sparse.douglas_rachford import douglas_rachford
from satl0.sparse.power_iteration import irregular_vector
from satl0.sparse.row_space import RowSpace, row_weights, scaled_rows
from satl0.sparse.vertex import optimal_vertices

# How far a proof lets the equations and the bound be missed, relative to their size.
_TOLERANCE, _SINGLE_TOLERANCE = 1e-9, 1e-6
_SHARES_FOR_A_THREAD = 4  # so that a slow core takes fewer
FEWEST_IN_A_SHARE = 256  # samples; fewer take less time than starting a thread
_NEARLY_WHOLE = 1e-5
_MARGIN = 1e-2  # since one probe may miss much of a direction


def solve_factorised(M: Matrix, B: Array, integral: bool, deadline: Deadline, jobs: int) -> Array:
    """With `integral`, a minimiser that consists of integers is preferred, and is exact."""
    deadline.check()
    space = RowSpace(M)
    tolerance = _SINGLE_TOLERANCE if np.float32 in (M.dtype, B.dtype) else _TOLERANCE
    if len(space.Q) in (0, M.shape[1]):  # every w is a solution, or only one is
        W = space.whitened(B) @ space.Q
        guessed = proved = np.ones(len(W), bool)
    else:
        W = np.empty((B.shape[1], M.shape[1]), np.float32 if integral else np.float64)
        guessed = _guess_and_prove(space, B, W, integral, tolerance, deadline, jobs)
        proved = guessed.copy()
    if len(rest := np.flatnonzero(~guessed)):
        C = space.whitened(B[:, rest])
        W[rest], proved[rest] = douglas_rachford(space.Q, C, False, deadline, jobs)
    _finish_by_simplex(M, B, space, W, proved, tolerance, deadline)
    if integral and len(rest):
        W[rest] = _integer_minimisers(space.Q, C, W[rest], deadline, jobs)
    return W.T


def _integer_minimisers(Q: Array, C: Array, W: Array, deadline: Deadline, jobs: int) -> Array:
    """The minimisers W. Each gives way to an integer solution of its norm, if one is found."""
    whole = np.abs(W - np.rint(W)).max(axis=1) <= _NEARLY_WHOLE
    W[whole] = np.rint(W[whole])
    if len(rest := np.flatnonzero(~whole)):
        found, solved = douglas_rachford(Q, C[rest], True, deadline, jobs)
        least = np.abs(W[rest]).sum(axis=1, dtype=np.float64)
        tied = solved & (np.abs(found).sum(axis=1) <= (1 + _SINGLE_TOLERANCE) * least)
        W[rest[tied]] = found[tied]
    return W


def _guess_and_prove(
    space: RowSpace,
    B: Array,
    W: Array,
    integral: bool,
    tolerance: float,
    deadline: Deadline,
    jobs: int,
) -> Array:
    """Fill the rows of W that the kernel proves, and say which they are."""
    if not is_built("satl0.sparse.pursuit_kernel"):
        return np.zeros(len(W), bool)
    from satl0.sparse.pursuit_kernel import Projection

    if len(W) < W.shape[1]:  # too few samples to repay multiplying T by Q
        projection, B = Projection(space.Q, space.Q), space.whitened(B).T
    else:
        projection, B = Projection(space.Q, space.T @ space.Q), space.reduced(B)
    B = B if B.dtype == np.float32 else B.astype(np.float64, copy=False)

    def solve_share(share: slice) -> Array:
        return projection.solve(B[:, share], W[share], integral, tolerance, deadline)

    parts = shares(len(W), _SHARES_FOR_A_THREAD * jobs, FEWEST_IN_A_SHARE)
    return np.concatenate(in_threads(solve_share, parts, jobs))


def _finish_by_simplex(
    M: Matrix,
    B: Array,
    space: RowSpace,
    W: Array,
    proved: Array,
    tolerance: float,
    deadline: Deadline,
) -> None:
    """Replace the rows of W that have no proof, or that miss an equation which the space lacks."""
    loses_equations = len(space.Q) < min(M.shape) and _loses_equations(M, space, tolerance)
    if proved.all() and not loses_equations:
        return
    weights = row_weights(M, 1)
    scaled = scaled_rows(M, weights)
    if loses_equations:
        targets = weights[:, None] * B
        residuals = np.abs(scaled @ W.T - targets).max(axis=0)
        missed = residuals > tolerance * np.abs(targets).max(axis=0)
        if len(rest := np.flatnonzero(missed | ~proved)):
            W[rest], solved = optimal_vertices(scaled, targets[:, rest], W[rest], deadline)
            proved[rest] |= solved
    if len(rest := np.flatnonzero(~proved)):
        nearest = scaled @ (space.whitened(B[:, rest]) @ space.Q).T  # in the range of M
        W[rest], _ = optimal_vertices(scaled, nearest, W[rest], deadline)


def _loses_equations(M: Matrix, space: RowSpace, tolerance: float) -> bool:
    """Whether M is all but singular in a direction that the space leaves out, and not quite."""
    probe = irregular_vector(M.shape[1])
    outside = probe - (space.Q @ probe) @ space.Q
    lost, whole = (np.linalg.norm(space.row_weights * (M @ v)) for v in (outside, probe))
    return bool(lost > _MARGIN * tolerance * whole)
