"""Basis pursuit by Douglas-Rachford splitting, for matrices with few columns.

Each step shrinks the iterate towards zero by a threshold, and projects it onto the solutions of Q w
= c. What the shrinking takes away converges to a dual certificate. From time to time,
`certificate.py` tries to turn the two into an exact minimiser and its proof.
"""

import numpy as np

from satl0.base.arrays import Array
from satl0.runtime.cores import in_threads
from satl0.runtime.deadline import Deadline
from satl0.sparse.certificate import polish
from satl0.sparse.row_space import chunks, solves

_THRESHOLD = 0.35  # of the shrinking, as a share of the least-squares solution's largest entry
_RELAXATION = 1.5  # lengthens each step; the method converges for any value below 2
# The limits on the steps towards an integer solution, and towards a proof. The second is lower,
# because the simplex method can take over, and by then it is quicker.
_MOST_STEPS, _MOST_STEPS_FOR_A_PROOF = 3000, 1000
# The step at which the iterate is first rounded, or first given to `polish`. Easy samples finish
# there, and later checks come at growing intervals.
_FIRST_ROUNDING = 1
_FIRST_POLISH = 8


def douglas_rachford(
    Q: Array, C: Array, integral: bool, deadline: Deadline, jobs: int
) -> tuple[Array, Array]:
    """A row of W for each row of C, where Q has orthonormal rows; and which rows met the aim.

    The aim is a proved minimiser, or with `integral` any solution in integers.
    """
    kind = np.float32 if integral else np.float64
    Q, C = np.ascontiguousarray(Q, kind), C.astype(kind, copy=False)
    parts = in_threads(
        lambda chunk: _split(Q, C[chunk], integral, deadline), chunks(len(C), Q.shape[1]), jobs
    )
    W, finished = map(np.concatenate, zip(*parts, strict=True))
    return W, finished


def _split(Q: Array, C: Array, integral: bool, deadline: Deadline) -> tuple[Array, Array]:
    """Alternate soft thresholding with the projection onto Q w = c. Finished samples retire."""
    W = C @ Q
    # Each sample is scaled to a threshold of 1: clipping at a scalar is several times faster.
    scale = _THRESHOLD * np.abs(W).max(axis=1, keepdims=True)
    open_rows, finished = np.flatnonzero(scale), scale[:, 0] == 0
    C, scale = C[open_rows], scale[open_rows]
    state = W[open_rows] / scale
    dual = state.clip(-1, 1)
    w = state - dual
    next_check = _FIRST_ROUNDING if integral else _FIRST_POLISH
    most_steps = _MOST_STEPS if integral else _MOST_STEPS_FOR_A_PROOF
    for steps in range(1, most_steps + 1):
        deadline.check()
        if not len(open_rows):
            break
        step = (C / scale - (w - dual) @ Q.T) @ Q
        step -= dual
        step *= _RELAXATION
        state += step
        dual = state.clip(-1, 1)
        w = state - dual
        if steps < min(next_check, most_steps):
            continue
        next_check += 1 + steps // (4 if integral else 2)
        if integral:
            found = np.rint(w * scale)
            exact = solves(Q, C, found)
        else:
            found, exact = polish(Q, C, w, dual)
        settled = ~exact & ((np.vecdot(step, step) < 1e-11) | (steps == most_steps))
        W[open_rows[exact]], finished[open_rows[exact]] = found[exact], True
        W[open_rows[settled]] = w[settled] * scale[settled]
        if not (going := ~(exact | settled)).all():
            open_rows, state, dual, w, C, scale = (
                part[going] for part in (open_rows, state, dual, w, C, scale)
            )
    return W, finished
