"""Sparse factorisation by l4 maximisation (Zhai et al. 2020), for X of full column rank.

After whitening, the samples are roughly a rotation of their sparse codes. Among vectors of one
length, sparse ones have the largest l4 norm, so the rotation that maximises that norm undoes it.
This is a local search, and it needs a few dozen samples for each column.
"""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.base.seeds import as_generator
from satl0.factor.samples import Samples
from satl0.factor.whiten import whiten
from satl0.sparse.operands import require_type

_MOST_STEPS = 200  # of one search for a rotation
_STARTS = 4  # the most random rotations that `l4_refit` starts from; an exact fit ends it sooner


def l4(samples: Samples, rng: Generator) -> Array:
    """The paper's SPARSEFACTOR: max ||Q white||_4 over orthogonal Q, and X = colour Q^T."""
    require_type(samples, "samples", Samples)
    rng = as_generator(rng)
    colour, white = whiten(samples.Y, samples.columns)
    return colour @ _rotation(white, samples, rng).T


def l4_refit(samples: Samples, rng: Generator) -> Array:
    """l4, then round the codes to signs and fit X to them, which is exact from fewer samples."""
    require_type(samples, "samples", Samples)
    rng = as_generator(rng)
    colour, white = whiten(samples.Y, samples.columns)
    best, least_error = colour, np.inf
    for _ in range(_STARTS):
        mixing, error = _refit(white, _rotation(white, samples, rng) @ white)
        if error < least_error:
            best, least_error = colour @ mixing, error
        if error < 1e-6:
            break
    return best


def _rotation(white: Array, samples: Samples, rng: Generator) -> Array:
    """Matching, stretching and projection: Q <- the orthogonal factor of (Q white)^3 white^T."""
    white = white.astype(np.float32)
    Q = np.linalg.qr(rng.standard_normal((len(white), len(white)), np.float32))[0]
    for _ in range(_MOST_STEPS):
        samples.deadline.check()
        codes = Q @ white
        U, _, Vt = np.linalg.svd((codes * codes * codes) @ white.T)
        previous, Q = Q, U @ Vt
        if np.abs((Q * previous).sum(axis=1)).min(initial=1) > 1 - 1e-5:
            break
    return Q


def _refit(white: Array, codes: Array) -> tuple[Array, float]:
    """Alternate between rounding the codes and fitting white = mixing @ codes."""
    for _ in range(10):
        signs = np.sign(codes) * (np.abs(codes) > 0.5 * np.abs(codes).max(axis=1, keepdims=True))
        mixing = white @ signs.T @ np.linalg.pinv(signs @ signs.T)
        error = float(np.square(white - mixing @ signs).sum()) / white.shape[1]
        if error < 1e-6:
            break
        codes = np.linalg.pinv(mixing) @ white
    return mixing, error
