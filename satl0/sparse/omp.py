"""Orthogonal matching pursuit (section 1): greedy, so its answer needn't minimise ||w||_1."""

from functools import partial

import numpy as np

from satl0.base.arrays import Array, Matrix
from satl0.runtime.deadline import Deadline
from satl0.sparse.operands import with_checked_operands
from satl0.sparse.row_space import solve_whitened

_TOLERANCE = 1e-4  # a residual below this share of b's length counts as none


@with_checked_operands
def omp(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    """Add the column that best fits the residual, until no residual is left.

    Whitening the rows first makes the columns less coherent, so fewer choices go wrong.
    """
    kind = np.float32 if integral else np.float64
    return solve_whitened(M, B, partial(_pursue, deadline=deadline), kind, deadline)


def _pursue(Q: Array, C: Array, deadline: Deadline) -> Array:
    """Each sample grows a QR factorisation of its chosen columns, until no residual is left."""
    atoms, lengths = np.ascontiguousarray(Q.T), np.linalg.norm(Q, axis=0)
    unit_columns = Q / np.where(lengths > 1e-6, lengths, np.inf)
    W = np.zeros((len(C), len(atoms)), C.dtype)
    open_rows = np.flatnonzero(C.any(axis=1))
    residual = C[open_rows]
    small = _TOLERANCE**2 * np.vecdot(residual, residual)
    support = np.empty((len(open_rows), 0), int)
    basis = np.empty((len(open_rows), 0, len(Q)), C.dtype)
    while len(open_rows):
        deadline.check()
        best = np.abs(residual @ unit_columns).argmax(axis=1)
        new = atoms[best, None]
        for _ in range(2):  # one pass of Gram-Schmidt loses orthogonality
            new -= new @ basis.mT @ basis
        new /= np.linalg.norm(new, axis=2, keepdims=True)
        residual -= new[:, 0] * np.vecdot(new[:, 0], residual)[:, None]
        support, basis = np.column_stack([support, best]), np.concatenate([basis, new], axis=1)
        done = (np.vecdot(residual, residual) <= small) | (support.shape[1] == len(Q))
        if done.any():
            rows, chosen, own = open_rows[done], support[done], basis[done]
            weights = np.linalg.solve(own @ atoms[chosen].mT, own @ C[rows, :, None])
            W[rows[:, None], chosen] = weights[..., 0]
            open_rows, residual, small, support, basis = (
                part[~done] for part in (open_rows, residual, small, support, basis)
            )
    return W
