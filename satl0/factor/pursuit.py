"""Fit a rough dictionary exactly, where the codes are known to be signs."""

import numpy as np

from satl0.base.arrays import Array
from satl0.factor.rules import threshold

_REFITS = 3
_WRONG_ATOM = 0.5  # an atom too many or too few leaves a residual near 1


def sign_codes(A: Array, B: Array, sparsity: int) -> Array:
    """Matching pursuit with signs: take away the atom that fits best, while that helps."""
    codes, sample = np.zeros((B.shape[1], A.shape[1]), B.dtype), np.arange(B.shape[1])
    directions = A / np.maximum(np.square(A).sum(axis=0), 1e-12)
    overlaps, gram = B.T @ directions, A.T @ directions
    for _ in range(sparsity):
        atom = (np.abs(overlaps) * np.linalg.norm(A, axis=0)).argmax(axis=1)
        signs = np.sign(threshold(overlaps[sample, atom]))
        codes[sample, atom] += signs
        overlaps -= signs[:, None] * gram[atom]
    return codes.T


def explained(residuals: Array) -> Array:
    """Which samples seem to be decoded correctly; the better half at least."""
    lengths = np.linalg.norm(residuals, axis=0)
    return lengths <= max(_WRONG_ATOM, np.median(lengths))


def refit(A: Array, B: Array, sparsity: int) -> Array:
    """Alternate between decoding and least squares on the explained samples."""
    for _ in range(_REFITS):
        codes = sign_codes(A, B, sparsity)
        good = explained(B - A @ codes)
        codes = codes[:, good]
        # The small ridge holds an unused atom in its place.
        gram = codes @ codes.T + 1e-3 * np.eye(len(codes), dtype=B.dtype)
        A = A + np.linalg.solve(gram, codes @ (B[:, good] - A @ codes).T).T
    return A
