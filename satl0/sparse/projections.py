"""Search an affine space for a 0/1 point, by relaxed Douglas-Rachford projections.

By Lemma 5.1 that is the l0 problem. Single runs get stuck, so several go side by side, which costs
little more than one, and all start again after a while.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from satl0.arrays import Array

_RUNS = 16
_RELAXATION = 0.3
_STEPS_BETWEEN_CHECKS = 20
_CHECKS_BETWEEN_RESTARTS = 75


def binary_points(x0: Array, K: Array, restarts: int, rng: Generator) -> Iterator[list[Array]]:
    """After every few steps, the 0/1 points in x0 + span(K) that the runs are on; mostly none."""
    x0, K = x0.astype(np.float32), np.ascontiguousarray(K, np.float32)
    transposed = np.ascontiguousarray(K.T)

    def starts(count: int) -> Array:
        return x0 + 0.05 * rng.standard_normal((count, len(x0)), np.float32)

    for _ in range(restarts):
        x = starts(_RUNS)
        for _ in range(_CHECKS_BETWEEN_RESTARTS):
            for _ in range(_STEPS_BETWEEN_CHECKS):
                p = (x > 0.5).astype(np.float32)
                q = x0 + (2 * p - x) @ K @ transposed
                x += _RELAXATION * (q - p)
            arrived = np.abs(x0 + p @ K @ transposed - p).max(axis=1, initial=0) < 0.02
            yield list(p[arrived])
            x[arrived] = starts(int(arrived.sum()))
