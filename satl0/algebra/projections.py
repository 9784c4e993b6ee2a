"""Search an affine space for a 0/1 point, by relaxed Douglas-Rachford projections.

By the paper's Lemma 5.1 that is the l0 problem. In place of rounding, most runs use a steep ramp,
which leaves doubtful entries undecided and reaches much larger kernels. Runs get stuck, so several
go side by side, which costs little more than one, and all start again after a while.
"""

from collections.abc import Iterator

import numpy as np

from satl0.base.arrays import Array

# A run has a slope for its ramp, and a relaxation: the length of its steps. Most runs have gentle
# slopes and long steps. The last few nearly round, for spaces where a ramp settles on a fraction.
_GENTLE_RUNS = 13
_SLOPES = np.array([*np.linspace(1.4, 2.0, _GENTLE_RUNS), 3, 5, 20], np.float32)[:, None]
_RELAXATIONS = np.array([1.2] * _GENTLE_RUNS + [0.6, 0.4, 0.3], np.float32)[:, None]
_RAMP_CENTRE = 0.58  # above a half, since most variables of an exactly-one constraint are false
_STEPS_BETWEEN_CHECKS = 20  # a check costs as much as a step
_CHECKS_BETWEEN_RESTARTS = 50  # a run that takes longer is taken to be stuck
_START_NOISE = 0.05  # sets the runs apart, but keeps them near the least-norm solution
_ON_THE_SPACE = 0.02  # in each entry; loose, because of float32


def binary_points(
    x0: Array, K: Array, restarts: int, rng: "np.random.Generator"
) -> Iterator[list[Array]]:
    """After every few steps, the 0/1 points in x0 + span(K) that the runs are on; mostly none."""
    x0, K = x0.astype(np.float32), np.ascontiguousarray(K, np.float32)
    transposed = np.ascontiguousarray(K.T)

    def project(x: Array) -> Array:
        return x0 + x @ K @ transposed

    def starts(count: int) -> Array:
        return x0 + _START_NOISE * rng.standard_normal((count, len(x0)), np.float32)

    for _ in range(restarts):
        x = starts(len(_SLOPES))
        for _ in range(_CHECKS_BETWEEN_RESTARTS):
            for _ in range(_STEPS_BETWEEN_CHECKS):
                p = np.clip((x - _RAMP_CENTRE) * _SLOPES + 0.5, 0, 1)
                x += _RELAXATIONS * (project(2 * p - x) - p)
            p = np.rint(p)
            arrived = np.abs(project(p) - p).max(axis=1, initial=0) < _ON_THE_SPACE
            yield list(p[arrived])
            x[arrived] = starts(int(arrived.sum()))
