"""Basis pursuit by Douglas-Rachford splitting, for matrices with few columns."""

from functools import partial

import numpy as np

from satl0.arrays import Array, Matrix
from satl0.process.deadline import Deadline
from satl0.sparse.row_space import solve_whitened, solves

_THRESHOLD = 0.35  # of the largest entry of the least-squares solution
_RELAXATION = 1.4
_MOST_STEPS = 3000
_EARLY_STEPS = 8  # an easy sample rounds to its solution within these, so each one is checked
_STEPS_BETWEEN_CHECKS = 8


def douglas_rachford(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    """Alternate soft thresholding with the projection onto M w = b. Finished samples retire."""
    kind = np.float32 if integral else np.float64
    split = partial(_split, integral=integral, deadline=deadline)
    return solve_whitened(M, B, split, kind, deadline)


def _split(Q: Array, C: Array, integral: bool, deadline: Deadline) -> Array:
    W = C @ Q
    # Each sample is scaled to a threshold of 1: clipping at a scalar is several times faster.
    scale = _THRESHOLD * np.abs(W).max(axis=1, keepdims=True)
    open_rows = np.flatnonzero(scale)
    C, scale = C[open_rows], scale[open_rows]
    state, target = W[open_rows] / scale, C / scale
    for steps in range(1, _MOST_STEPS + 1):
        deadline.check()
        dual = state.clip(-1, 1)
        w = state - dual
        step = (target - (w - dual) @ Q.T) @ Q
        step -= dual
        step *= _RELAXATION
        state += step
        if steps % _STEPS_BETWEEN_CHECKS and not (integral and steps < _EARLY_STEPS):
            continue
        w = (state - state.clip(-1, 1)) * scale
        done = np.vecdot(step, step) < 1e-11
        if integral:
            rounded = np.rint(w)
            exact = solves(Q, C, rounded)
            exact &= np.abs(w - rounded).max(axis=1) < 0.25
            w[exact] = rounded[exact]
            done |= exact
        done |= steps == _MOST_STEPS
        if done.any():
            W[open_rows[done]] = w[done]
            open_rows, state, target, C, scale = (
                part[~done] for part in (open_rows, state, target, C, scale)
            )
        if not len(open_rows):
            break
    return W
