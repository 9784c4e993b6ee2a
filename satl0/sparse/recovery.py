"""Sparse solutions of M w = b up to noise, each graded with no knowledge of the true one.

This is the solver and the grader of `fit`. The lasso gives rough weights, which suggest a support.
Least squares on that support then gives exact weights, and a few corrections drop columns that add
nothing and bring in those that match the residual. Samples that fail are tried again with a longer
lasso. No answer is proved to minimise ||w||_1.

A solution never has more than `most_weights` columns, half the number of independent equations,
since a denser one needn't be unique. `grade` passes it if the noise explains its residual, and a
random b would come as near to so few columns with a chance below `_LARGEST_CHANCE`.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, gammaln

from satl0.base.arrays import Array
from satl0.sparse.lasso import lasso

# Exact data count as this noisy, which covers single precision and the error of learnt columns.
LEAST_NOISE = 1e-5
# The lasso's steps and last penalty. Only what an attempt leaves unsolved goes on to the next.
_ATTEMPTS = ((24, 0.05), (80, 0.01), (320, 0.003))
_CORRECTIONS = 6  # each finds weights about ten times smaller than the one before
_RESIDUAL_DEVIATIONS = 5  # standard deviations by which a residual may exceed its expected length
# A column enters the support if its product with the residual is this many standard deviations of
# the residual's entries.
_ENTERING_DEVIATIONS = 2.5
_STAYING_DEVIATIONS = 2  # to stay; a little less, so that a column doesn't enter and leave in turn
_LARGEST_CHANCE = 1e-6  # that a random right-hand side passes for solved
_RANK_CUT = 1e-12  # of the largest eigenvalue of a Gram matrix: below lies rounding error
_RIDGE = 1e-12  # keeps the Gram matrix of dependent columns invertible
_CHUNK_ENTRIES = 50_000  # the lasso's iterates stay in the cache
_LEAST_CHUNK = 32  # where the matrix outgrows the cache, a pass over it serves many samples


@dataclass(frozen=True, eq=False)
class Recovered:
    """For each right-hand side a column of W, its relative residual, and whether it passed."""

    W: Array
    residual: Array
    solved: Array


def rank(M: Array) -> int:
    values = np.linalg.eigvalsh(M @ M.T if len(M) < M.shape[1] else M.T @ M)
    return int((values > _RANK_CUT * values.max(initial=0)).sum())


def recover(M: Array, B: Array, noise: float, dimensions: int) -> Recovered:
    """Solve for each column of B, which has an error of `noise` times its length.

    M's columns have length 1, and B's come from a space of this many `dimensions`. A solution
    passes if noise explains its residual, and it is too sparse to be a coincidence.
    """
    system = _System(M, max(noise, LEAST_NOISE), dimensions)
    lengths = np.linalg.norm(B, axis=0)
    targets = (B / np.where(lengths, lengths, 1)).T  # samples are rows, of length 1
    W = np.zeros((len(targets), M.shape[1]))
    residual, solved = np.sign(lengths), lengths == 0
    size = max(_LEAST_CHUNK, _CHUNK_ENTRIES // M.shape[1])
    for steps, last_penalty in _ATTEMPTS:
        unsolved = np.flatnonzero(~solved)
        for start in range(0, len(unsolved), size):
            chunk = unsolved[start : start + size]
            rough = system.rough_weights(targets[chunk], steps, last_penalty)
            W[chunk], residual[chunk], solved[chunk] = system.correct(targets[chunk], np.abs(rough))
    return Recovered(W.T * lengths, residual, solved)


class _System:
    def __init__(self, M: Array, noise: float, dimensions: int) -> None:
        self.rows, self.columns = M.shape
        self.atoms, self.noise = np.ascontiguousarray(M.T), noise
        U, singular_values, _ = np.linalg.svd(M, full_matrices=False)
        values = singular_values**2
        own_rank = int((values > _RANK_CUT * values[0]).sum())
        # With a kernel, M's own rank limits which solutions are unique.
        self.dimensions = own_rank if own_rank < self.columns else dimensions
        self.most_weights = min(self.columns, self.dimensions // 2)
        # Orthonormal rows speed the lasso up, but weak directions would magnify the noise.
        self.whitening = U / np.sqrt(values + noise * values.mean())
        self.Q = (self.whitening.T @ M).astype(np.float32)

    def rough_weights(self, targets: Array, steps: int, last_penalty: float) -> Array:
        return lasso(self.Q, (targets @ self.whitening).astype(np.float32), steps, last_penalty)

    def correct(self, targets: Array, merit: Array) -> tuple[Array, Array, Array]:
        """Turn a rough support into weights. `merit` ranks each sample's columns, and 0 is unused.

        Each round fits the columns in use, drops those that add no more than noise would, and adds
        those that match the residual. Gives the weights, the residuals' lengths, and which pass.
        """
        W = np.zeros(merit.shape)
        lengths, passed = np.ones(len(W)), np.zeros(len(W), bool)
        going = np.arange(len(W))
        # Noise alone lends none of the columns more weight than this.
        noise_level = self.noise * np.sqrt(2 * np.log(self.columns + 1) / self.rows)
        for _ in range(_CORRECTIONS):
            b = targets[going]
            weights, worth = self.least_squares(b, merit)
            spread = self.spread(b - weights @ self.atoms, weights)
            worth *= worth > np.maximum(noise_level, _STAYING_DEVIATIONS * spread)
            weights, worth = self.least_squares(b, worth)
            left = b - weights @ self.atoms
            W[going], lengths[going] = weights, np.linalg.norm(left, axis=1)
            passed[going] = self.grade(lengths[going], np.count_nonzero(weights, axis=1))
            wanted = np.abs(left @ self.atoms.T)
            entering = _ENTERING_DEVIATIONS * self.spread(left, weights)
            entering = np.minimum(entering, wanted.max(axis=1, keepdims=True))
            wanted *= wanted >= np.maximum(noise_level, entering)
            more = wanted.any(axis=1)
            going, merit = going[more], (worth + wanted)[more]
            if not len(going):
                break
        return W, lengths, passed

    def least_squares(self, targets: Array, merit: Array) -> tuple[Array, Array]:
        """Weights on the columns of most merit, and each one's worth: the length of the part of
        the fit that the other columns can't make up for."""
        width = min(self.most_weights, np.count_nonzero(merit, axis=1).max())
        support = np.argpartition(-merit, max(width - 1, 0), axis=1)[:, :width]
        used = np.take_along_axis(merit, support, axis=1) > 0
        atoms = self.atoms[support]
        atoms[~used] = 0
        inverse = np.linalg.inv(atoms @ atoms.mT + _RIDGE * np.eye(width))
        fitted = (inverse @ (atoms @ targets[..., None]))[..., 0]
        variances = np.abs(inverse.diagonal(axis1=1, axis2=2))
        weights, worth = np.zeros((2, *merit.shape))
        np.put_along_axis(weights, support, fitted, axis=1)
        np.put_along_axis(worth, support, np.abs(fitted) / np.sqrt(variances), axis=1)
        return weights, worth

    def spread(self, residuals: Array, weights: Array) -> Array:
        """The standard deviation of a residual's entries, as a column."""
        free = self.rows - np.count_nonzero(weights, axis=1)
        return np.sqrt(np.vecdot(residuals, residuals) / free)[:, None]

    def grade(self, residuals: Array, used: Array) -> Array:
        """Which relative residuals, reached with so many columns, show a true solution."""
        free = self.rows - used
        expected = self.noise * np.sqrt(free / self.rows)
        small = residuals <= expected * (1 + _RESIDUAL_DEVIATIONS / np.sqrt(2 * free))
        # The chance that a random direction is this near to the span of some `used` columns.
        log_supports = (
            gammaln(self.columns + 1) - gammaln(used + 1) - gammaln(self.columns - used + 1)
        )
        near = betainc((self.dimensions - used) / 2, used / 2, np.minimum(residuals, 1) ** 2)
        with np.errstate(divide="ignore"):
            surprising = log_supports + np.log(near) < np.log(_LARGEST_CHANCE)
        return small & surprising & (used > 0)
