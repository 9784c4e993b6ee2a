"""The lasso with continuation: a rough l1 solution, which bears noise and shows the support."""

import numpy as np

from satl0.base.arrays import Array


def lasso(Q: Array, C: Array, steps: int, last_penalty: float) -> Array:
    """For each row c of C, a row w that nearly minimises ||Q w - c||^2 / 2 + penalty ||w||_1.

    The method is FISTA (Beck and Teboulle 2009), and Q's norm must be at most 1. The penalty starts
    where w = 0 is the minimiser, and falls geometrically to the share `last_penalty` of that.
    """
    # Each sample is scaled to a first penalty of 1: clipping at a scalar is several times faster.
    scale = np.maximum(np.abs(C @ Q).max(axis=1, keepdims=True), np.finfo(Q.dtype).tiny)
    C = C / scale
    W = ahead = np.zeros((len(C), Q.shape[1]), Q.dtype)
    for step in range(1, steps + 1):
        penalty = last_penalty ** (step / steps)
        moved = (C - ahead @ Q.T) @ Q
        moved += ahead
        moved -= moved.clip(-penalty, penalty)
        ahead = moved - W
        ahead *= step / (step + 3)
        ahead += moved
        W = moved
    return W * scale
