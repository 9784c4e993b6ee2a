"""Basis pursuit by Douglas-Rachford splitting, for matrices with few columns."""

from functools import partial

import numpy as np

from satl0.base.arrays import Array, Matrix
from satl0.runtime.deadline import Deadline
from satl0.sparse.certificate import polish
from satl0.sparse.row_space import solve_whitened, solves

_THRESHOLD = 0.35  # of the largest entry of the least-squares solution
_RELAXATION = 1.5
_MOST_STEPS = 3000
# Checks begin where easy samples finish, and thin out from there.
_FIRST_ROUNDING = 1
_FIRST_POLISH = 8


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
    state = W[open_rows] / scale
    dual = state.clip(-1, 1)
    w = state - dual
    next_check = _FIRST_ROUNDING if integral else _FIRST_POLISH
    for steps in range(1, _MOST_STEPS + 1):
        deadline.check()
        if not len(open_rows):
            break
        step = (C / scale - (w - dual) @ Q.T) @ Q
        step -= dual
        step *= _RELAXATION
        state += step
        dual = state.clip(-1, 1)
        w = state - dual
        if steps < min(next_check, _MOST_STEPS):
            continue
        next_check += 1 + steps // (4 if integral else 2)
        if integral:
            found = np.rint(w * scale)
            exact = solves(Q, C, found)
        else:
            found, exact = polish(Q, C, w, dual)
        settled = ~exact & ((np.vecdot(step, step) < 1e-11) | (steps == _MOST_STEPS))
        W[open_rows[exact]] = found[exact]
        W[open_rows[settled]] = w[settled] * scale[settled]
        if not (going := ~(exact | settled)).all():
            open_rows, state, dual, w, C, scale = (
                part[going] for part in (open_rows, state, dual, w, C, scale)
            )
    return W
