"""l1 on a signed system whose columns are assignments to blocks of variables, as in Curriculum III.

The identity rows say that the weights of each block add up to that block's entry of b, which is 1,
0 or -1. So no solution's norm is below the number of blocks with a non-zero entry, and a solution
that has this norm is proved to be a minimiser. Such solutions are those in which all weights of a
block have one sign. Finding one is a convex problem: make the clause rows' squared residual zero,
with each block's weights on a simplex. It is solved by improving one block after another. After
each sweep, a sample is finished if the heaviest column of each block solves it exactly.

A sample that stops improving is left to the general solvers, and so is a whole X with a block of
more than the kernel's `WIDEST_BLOCK` columns.
"""

from math import ceil
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.base.kernels import is_built
from satl0.runtime.cores import in_threads, runs_of
from satl0.runtime.deadline import Deadline
from satl0.sparse.operands import to_dense
from satl0.sparse.signed import clause_blocks

if TYPE_CHECKING:
    from satl0.sparse.block_descent_kernel import Weights

_RELAXATION = 1.8  # lengthens each move, which saves most of the sweeps; it converges below 2
_MOVES = 12  # of weight between two columns, in one visit to a block
_SWEEPS_WITHOUT_PROGRESS = 30  # after which a sample is given up


def block_descent(
    A: Matrix, X: Matrix, B: Matrix, deadline: Deadline, jobs: int
) -> tuple[Array, Array] | None:
    """W with min ||w||_1 subject to A X w = b, and which of its columns are proved. The others are
    zero. None if the method doesn't apply.

    A and B hold small integers in single precision, so that their sums are exact.
    """
    if not (B.shape[1] and is_built("satl0.sparse.block_descent_kernel")):
        return None
    from satl0.sparse.block_descent_kernel import WIDEST_BLOCK, Weights, find_blocks

    X = sparse.csc_array(X)
    if X.indices.dtype != np.int32 or not X.nnz or (X.data != 1).any():
        return None
    if (halves := clause_blocks(A)) is None or (blocks := find_blocks(X)) is None:
        return None
    (C, D), (of_column, of_variable) = halves, blocks
    E, widths = sparse.csc_array(C - D), np.bincount(of_column)
    if widths.max() > WIDEST_BLOCK or not E.nnz:
        return None
    columns, bounds = np.argsort(of_column, kind="stable"), np.append(0, widths.cumsum())
    B = to_dense(B)
    W, proved = np.zeros((X.shape[1], B.shape[1]), np.float32), np.zeros(B.shape[1], bool)

    def solve_share(share: slice) -> None:
        clause_part, identity_part = B[: C.shape[0], share], B[C.shape[0] :, share]
        signs, possible = _block_signs(identity_part, of_variable)
        residual = D @ identity_part - clause_part
        weights = Weights(X, E, columns, bounds, signs, residual, _RELAXATION, _MOVES)
        _sweep(weights, np.flatnonzero(possible), deadline)
        proved[share] = solved = possible & (weights.broken == 0)
        block, sample = np.nonzero(signs * solved)
        chosen = columns[bounds[block] + weights.heaviest[block, sample]]
        W[:, share][chosen, sample] = signs[block, sample]

    in_threads(solve_share, runs_of(ceil(len(proved) / jobs), len(proved)), jobs)
    return W, proved


def _block_signs(identity_part: Array, of_variable: Array) -> tuple[Array, Array]:
    """What each block's weights add up to, and the samples in which that is one sign or zero."""
    member = np.zeros(of_variable.max() + 2, int)  # the last is for variables in no block
    member[of_variable] = np.arange(len(of_variable))
    signs = identity_part[member]
    signs[-1] = 0
    agree = (signs[of_variable] == identity_part).all(axis=0)
    return signs[:-1], agree & (np.abs(signs) <= 1).all(axis=0)


def _sweep(weights: "Weights", samples: Array, deadline: Deadline) -> None:
    """Improve the samples until each is solved, or has stopped making progress.

    Progress means that the heaviest columns break fewer equations than they ever did before.
    """
    fewest, patience = np.full(len(samples), np.inf), np.zeros(len(samples), int)
    while len(samples):
        deadline.check()
        weights.sweep(samples.astype(np.int32))
        broken = weights.broken[samples]
        patience = np.where(broken < fewest, _SWEEPS_WITHOUT_PROGRESS, patience - 1)
        going = (broken > 0) & (patience > 0)
        samples, fewest, patience = (
            samples[going],
            np.minimum(fewest, broken)[going],
            patience[going],
        )
