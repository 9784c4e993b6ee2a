"""Basis pursuit by Douglas-Rachford splitting, for matrices with few columns."""

import numpy as np
from scipy import sparse

from satl0.arrays import Array, Matrix
from satl0.process.deadline import Deadline

_STEPS_BETWEEN_CHECKS = 5
_MOST_STEPS = 3000


def douglas_rachford(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    """Alternate soft thresholding with the projection onto M w = b. Finished columns retire."""
    M = M.astype(np.float64)
    gram = M.T @ M
    values, vectors = np.linalg.eigh(gram.toarray() if sparse.issparse(gram) else gram)
    in_range = values > 1e-10 * values[-1]
    V = vectors[:, in_range]
    coordinates = V.T @ (M.T @ B) / values[in_range, None]
    W = V @ coordinates
    if in_range.all():  # the only solution is the minimiser
        return W

    kind = np.float32 if integral else np.float64
    V, coordinates, state = V.astype(kind), coordinates.astype(kind), W.astype(kind)
    threshold = 0.3 * np.abs(state).max(axis=0)
    open_columns = np.arange(B.shape[1])
    for _ in range(_MOST_STEPS // _STEPS_BETWEEN_CHECKS):
        deadline.check()
        for _ in range(_STEPS_BETWEEN_CHECKS):
            w = state - np.clip(state, -threshold, threshold)
            step = w - state + V @ (coordinates - V.T @ (2 * w - state))
            state += step
        done = np.abs(step).max(axis=0) <= 1e-6 * threshold
        if integral:
            rounded = np.rint(w)
            exact = np.abs(V.T @ rounded - coordinates).max(axis=0, initial=0) < 1e-3
            exact &= np.abs(w - rounded).max(axis=0) < 0.25
            w[:, exact] = rounded[:, exact]
            done |= exact
        W[:, open_columns] = w
        open_columns, threshold = open_columns[~done], threshold[~done]
        state, coordinates = state[:, ~done], coordinates[:, ~done]
        if done.all():
            break
    return W
