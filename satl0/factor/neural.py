"""Factorisation by neural sparse coding, which also learns an X with more columns than rows.

The source is "the slides": Ankur Moitra's "Simple, Efficient and Neural Algorithms for Sparse
Coding", on joint work with Arora, Ge and Ma. An *atom* is a column of X. A spectral start
(`spectral.py`) guesses the atoms, and rounds of an update rule (`rules.py`) improve them.

The rules assume nearly orthogonal unit atoms, codes of size 1 and a start near every atom, and
their guarantees are asymptotic. At a curriculum's sizes they need these additions to the slides:

- The samples are whitened, or the atoms would collapse onto each other. One common scale then gives
  the codes a size of about 1.
- The start draws pairs of samples in proportion to (b.b')^2, ranks them by |lambda2 / lambda1|, and
  drops near-duplicates.
- A round updates only from samples that decode well.
- Every `_ROUNDS_BETWEEN_RESTARTS` rounds, the atoms are refitted by least squares (`pursuit.py`),
  and those that explain little are started afresh. The best refit is the result.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.base.seeds import as_generator
from satl0.factor.pursuit import explained, refit, sign_codes
from satl0.factor.rules import Rule, hebbian_rule, threshold, unbiased_rule
from satl0.factor.samples import Samples
from satl0.factor.spectral import EigenStep, distinct, power_step, spectral_start, unit_columns
from satl0.factor.whiten import whiten
from satl0.sparse.operands import require_type

_ROUNDS = 30
_ROUNDS_BETWEEN_RESTARTS = 5
# An atom is kept if the share of its samples that decode well is at least this many times the
# median atom's.
_SOUND = 0.9
_SPARE_ATOMS = 3  # extra candidates in a restart, since some repeat atoms that were kept
_EXACT = 1e-6  # a mean squared residual below this ends the rounds


def hebbian(samples: Samples, rng: Generator) -> Array:
    """The spectral start, threshold decoding with the Hebbian update, and an exact refit."""
    *_, X = estimates(samples, rng, hebbian_rule, enough=_EXACT)
    return X


def unbiased(samples: Samples, rng: Generator) -> Array:
    """The spectral start, the unbiased rule, and an exact refit."""
    *_, X = estimates(samples, rng, unbiased_rule, enough=_EXACT)
    return X


def estimates(
    samples: Samples, rng: Generator, rule: Rule, step: EigenStep = power_step, enough: float = 0
) -> Iterator[Array]:
    """X after the spectral start, after each round of the rule, and last the best refit.

    The rounds end early once a refit's mean squared residual is below `enough`.
    """
    require_type(samples, "samples", Samples)
    rng = as_generator(rng)
    if not samples.Y.any():
        yield samples.Y[:, :0]
        return
    colour, B = whiten(samples.Y[:, samples.Y.any(axis=0)], samples.columns)
    B = B.astype(np.float32)
    A = spectral_start(B, samples.columns, rng, step, samples.deadline)
    B /= _code_size(A.T @ B)
    yield colour @ A
    best, least_error = A, np.inf
    for done in range(1, _ROUNDS + 1):
        samples.deadline.check()
        # Wrongly decoded samples pull atoms towards their neighbours.
        A = rule(A, B[:, explained(B - A @ np.sign(threshold(A.T @ B)))])
        yield colour @ A
        if done % _ROUNDS_BETWEEN_RESTARTS == 0:
            fitted = refit(A, B, samples.sparsity)
            codes = sign_codes(fitted, B, samples.sparsity)
            residuals = B - fitted @ codes
            if (error := np.square(residuals).sum() / B.shape[1]) < least_error:
                best, least_error = fitted, error
            if error < enough:
                break
            sound = _sound_atoms(codes, explained(residuals))
            if sound.sum() < samples.columns:
                fresh = _missing_atoms(fitted[:, sound], B, samples, rng, step)
                A = distinct(np.hstack([unit_columns(fitted[:, sound]), fresh]), samples.columns)
    yield colour @ best


def _sound_atoms(codes: Array, good: Array) -> Array:
    """The atoms whose samples are explained about as often as those of the others."""
    used = codes != 0
    shares = used[:, good].sum(axis=1) / (used.sum(axis=1) + 1)
    return shares >= _SOUND * np.median(shares)


def _missing_atoms(A: Array, B: Array, samples: Samples, rng: Generator, step: EigenStep) -> Array:
    """Candidates for the atoms that A lacks: a spectral start on the large residuals."""
    residuals = B - A @ sign_codes(A, B, samples.sparsity)
    residuals = residuals[:, ~explained(residuals)]
    if not residuals.size:
        return A[:, :0]
    wanted = samples.columns - A.shape[1] + _SPARE_ATOMS
    return spectral_start(residuals, wanted, rng, step, samples.deadline)


def _code_size(codes: Array) -> float:
    """The typical size of a non-zero code. Weighting by cubes discounts the many noise entries."""
    sizes = np.abs(codes)
    cubes = sizes * sizes * sizes
    return float(np.median((cubes * sizes).sum(axis=1) / cubes.sum(axis=1)))
