"""Estimate the largest eigenvalue of a matrix known only by its products. Needs no SciPy."""

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from satl0.base.arrays import Array

_TINY = 1e-30  # keeps a zero vector from being divided by zero


def largest_eigenvalue(
    multiply: Callable[[Array], Array], size: int, steps: int, dtype: DTypeLike = np.float64
) -> np.floating:
    """Few steps tend to fall short of it, so a step size made from it needs a margin."""
    probe = irregular_vector(size).astype(dtype)
    for _ in range(steps):
        probe /= np.linalg.norm(probe) + _TINY
        probe = multiply(probe)
    return np.linalg.norm(probe)


def irregular_vector(size: int) -> Array:
    """Serves as a random vector, but is the same in every run and needs no seed."""
    return np.sin(np.arange(1, size + 1) ** 2.0)
