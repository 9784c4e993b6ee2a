"""Least squares over mixtures of patterns: x = X w, where each block's weights are a distribution.

||w||_1 is constant on that set, so this is convex feasibility rather than the paper's l1 problem.
"""

from collections.abc import Callable, Iterator

import numpy as np

from satl0.base.arrays import Array
from satl0.learning.patterns import Patterns

Gradient = Callable[[Array], Array]


def mixtures(X: Patterns, gradient: Gradient, curvature: Gradient) -> Iterator[Array]:
    """The iterates x of accelerated projected gradient descent on a convex function of x.

    `curvature` multiplies by a matrix that bounds the function's Hessian.
    """
    patterns_in_block = np.diff(X.starts, append=X.shape[1])

    def centred(w: Array) -> Array:
        return w - (X.block_sums(w) / patterns_in_block)[X.block_of_pattern]

    # A step for each block: a change of pattern moves more variables in a larger one.
    scale = 1 / X.sizes[X.block_of_pattern]
    probe = np.sin(np.arange(1, X.shape[1] + 1) ** 2.0)
    for _ in range(12):
        probe /= np.linalg.norm(probe) + 1e-30
        probe = scale * centred(X.transposed_times(curvature(X.times(centred(probe)))))
    step = scale / (1.1 * np.linalg.norm(probe) + 1e-9)

    w = ahead = X.prior
    x = x_ahead = X.times(w)
    for k in range(1 << 62):
        w_next = _onto_simplices(X, ahead - step * X.transposed_times(gradient(x_ahead)))
        x_next, momentum = X.times(w_next), k / (k + 3)
        ahead, x_ahead = w_next + momentum * (w_next - w), x_next + momentum * (x_next - x)
        w, x = w_next, x_next
        yield x


def _onto_simplices(X: Patterns, w: Array) -> Array:
    """Michelot's method: shift each block to sum to 1, drop what turns negative, and repeat."""
    kept = np.ones(len(w))
    while True:
        shifted = w - ((X.block_sums(w * kept) - 1) / X.block_sums(kept))[X.block_of_pattern]
        still = kept * (shifted > 0)
        if still.sum() == kept.sum():
            return shifted * kept
        kept = still
