"""Least squares over mixtures of patterns: x = X w, where each block's weights are a distribution.

||w||_1 is constant on that set, so this is convex feasibility rather than the paper's l1 problem.
"""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from satl0.base.arrays import Array
from satl0.engines.familiar.patterns import Patterns
from satl0.sparse.power_iteration import largest_eigenvalue

_POWER_STEPS = 12  # a rough estimate will do for a step size
_STEP_MARGIN = 1.1  # since that estimate falls short
_LEAST_CURVATURE = 1e-9  # keeps the step finite where each block has only one pattern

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

    def scaled_hessian(w: Array) -> Array:
        return scale * centred(X.transposed_times(curvature(X.times(centred(w)))))

    steepest = largest_eigenvalue(scaled_hessian, X.shape[1], _POWER_STEPS)
    step = scale / (_STEP_MARGIN * steepest + _LEAST_CURVATURE)

    w = ahead = X.prior
    x = x_ahead = X.times(w)
    for k in count():
        w_next = _onto_simplices(X, ahead - step * X.transposed_times(gradient(x_ahead)))
        x_next = X.times(w_next)
        momentum = k / (k + 3)  # Nesterov's schedule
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
