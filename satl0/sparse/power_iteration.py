"""Estimate the largest eigenvalue of a matrix known only by its products. Needs no SciPy."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import DTypeLike

from satl0.base.arrays import Array

_TINY = 1e-30  # keeps a zero vector from being divided by zero
_EXHAUSTED = 1e-5  # a new direction this short is rounding error


def largest_eigenvalue(multiply: Callable[[Array], Array], size: int, steps: int) -> np.floating:
    """The power method. It tends to fall short, so a step size made from it needs a margin."""
    probe = irregular_vector(size).copy()
    for _ in range(steps):
        probe /= np.linalg.norm(probe) + _TINY
        probe = multiply(probe)
    return np.linalg.norm(probe)


def largest_symmetric_eigenvalue(
    multiply: Callable[[Array], Array], size: int, steps: int, dtype: DTypeLike = np.float64
) -> float:
    """Lanczos's method, for a symmetric matrix. It needs about a third of the power steps."""
    probe = irregular_vector(size).astype(dtype)
    probe /= np.linalg.norm(probe)
    previous, length = probe, 0.0
    tridiagonal = np.zeros((steps + 1, steps + 1))
    for step in range(steps):
        product = multiply(probe) - length * previous
        tridiagonal[step, step] = along = float(probe @ product)
        product -= along * probe
        tridiagonal[step + 1, step] = length = float(np.linalg.norm(product))
        if length <= _EXHAUSTED * abs(along):
            break
        previous, probe = probe, product / length
    return float(np.linalg.eigvalsh(tridiagonal[:-1, :-1])[-1])


@lru_cache(maxsize=4)  # the nodes of a tree ask for the same few sizes
def irregular_vector(size: int) -> Array:
    """Serves as a random vector, but is the same in every run and needs no seed."""
    vector = np.sin(np.arange(1, size + 1) ** 2.0)
    vector.flags.writeable = False
    return vector
