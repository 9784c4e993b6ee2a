"""The equations that whitening leaves out, because M shrinks their directions too much.

They may be rounding errors in a matrix of low rank, and insisting on those would spoil every
answer. But they may also be real, in an ill-conditioned or badly scaled matrix.

They are taken for rounding errors if M is that close to a well-conditioned matrix of lower rank.
Otherwise the samples that miss them are solved again by the simplex method, on M itself. Even then,
a row below `_NOISY_ROW` in `row_space.py` gives no equation, and HiGHS ignores entries below the
`small_matrix_value` in `vertex.py`.
"""

import numpy as np

from satl0.base.arrays import Array, Matrix
from satl0.runtime.deadline import Deadline
from satl0.sparse.power_iteration import irregular_vector
from satl0.sparse.row_space import RowSpace, row_weights, scaled_rows
from satl0.sparse.vertex import optimal_vertices

# Bounds on the size of M in the directions that are left out, relative to its columns. Below the
# first nothing was lost, and above the second the equations are real. In between, _WEAK decides.
_NOTHING, _MORE_THAN_ROUNDING = 1e-11, 1e-4
# If a kept direction is below this share of the strongest, M is ill-conditioned. No clear gap then
# separates the lost directions from the kept ones, so they count as real.
_WEAK = 1e-3


def restore_lost_equations(
    M: Matrix, B: Array, space: RowSpace, W: Array, tolerance: float, deadline: Deadline
) -> None:
    """Solve the rows of W again on M itself, where they miss a real equation that can be met."""
    if len(space.Q) in (0, min(M.shape)) or not _are_real(M, space):
        return
    weights = row_weights(M, 1)
    scaled, targets = scaled_rows(M, weights), scaled_rows(B, weights)
    residuals = np.abs(scaled @ W.T - targets).max(axis=0)
    if len(rest := np.flatnonzero(residuals > tolerance * np.abs(targets).max(axis=0))):
        W[rest], _ = optimal_vertices(scaled, targets[:, rest], W[rest], deadline)


def _are_real(M: Matrix, space: RowSpace) -> bool:
    M = scaled_rows(M, space.row_weights)
    lengths = np.sqrt((M * M).sum(axis=0))
    probe = irregular_vector(M.shape[1]) / np.where(lengths > 0, lengths, np.inf)
    outside = probe - (space.Q @ probe) @ space.Q
    lost = np.linalg.norm(M @ outside) / np.sqrt(np.count_nonzero(lengths))
    if not _NOTHING < lost <= _MORE_THAN_ROUNDING:
        return bool(lost > _NOTHING)
    strengths = np.linalg.norm(M @ space.Q.T, axis=0)
    return bool(strengths.min() < _WEAK * strengths.max())
