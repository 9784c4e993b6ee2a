"""Factor noisy samples Y = X Z where nothing is known of X and Z but that Z is sparse."""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.factor.l4 import l4
from satl0.factor.samples import Samples

# Codes below the *cut* are set to zero. The first cut, as a share of a sample's length, is above
# the false codes that the errors in l4's columns cause.
_FIRST_CUT = 0.3
# The cut falls by this factor in each round, down to the noise. Refitting shrinks the false codes
# faster than that, so they stay below it.
_CUT_DECAY = 0.6
_SETTLING_ROUNDS = 3  # further rounds at the last cut
_MOST_SWEEPS = 8  # of `_untangle`; where it succeeds, it takes only a few


def count_columns(Y: Array, noise: float) -> tuple[int, int]:
    """The likeliest number of columns, at the widest gap in Y's spectrum, and the most there can
    be: the number of directions that stand out from the noise."""
    values = np.linalg.eigvalsh(Y @ Y.T if len(Y) < Y.shape[1] else Y.T @ Y)[::-1]
    floor = noise**2 * values.mean()
    clipped = np.append(np.maximum(values, floor), floor)
    return int(np.argmax(clipped[:-1] / clipped[1:])) + 1, int((values > floor).sum())


def factor_blindly(Y: Array, columns: int, noise: float, rng: Generator) -> tuple[Array, Array]:
    """X with columns of length 1, and Z, for samples of length 1.

    l4 gives a rough X. Cutting the small codes and fitting X to the rest, in turn, sharpens it.
    """
    X = l4(Samples(Y, columns, sparsity=columns, discrete=False), rng)
    basis = np.linalg.qr(X)[0]
    mixing, reduced = basis.T @ X, basis.T @ Y
    last_cut = min(_FIRST_CUT, noise)
    falling_rounds = int(np.log(last_cut / _FIRST_CUT) / np.log(_CUT_DECAY))
    for round_ in range(falling_rounds + 1 + _SETTLING_ROUNDS):
        mixing, Z = _sharpen(mixing, reduced, max(last_cut, _FIRST_CUT * _CUT_DECAY**round_))
    for _ in range(_MOST_SWEEPS):
        if not _untangle(mixing, Z, last_cut):
            break
        for _ in range(_SETTLING_ROUNDS):
            mixing, Z = _sharpen(mixing, reduced, last_cut)
    X = _fit_columns(basis @ mixing, Y, Z)
    lengths = np.linalg.norm(X, axis=0)
    return X / lengths, Z * lengths[:, None]


def _sharpen(X: Array, Y: Array, cut: float) -> tuple[Array, Array]:
    """Y's codes in the square matrix X, without those below `cut`, and X fitted to them."""
    X = X / np.linalg.norm(X, axis=0)
    Z = np.linalg.inv(X) @ Y
    Z *= np.abs(Z) > cut
    return _fit_columns(X, Y, Z), Z


def _untangle(X: Array, Z: Array, cut: float) -> bool:
    """Subtract one row of Z from others where that makes them sparser, and keep X Z as it is.

    From few samples, l4 leaves some columns mixed by more than any cut removes. Works in place,
    and says whether anything changed.
    """
    changed = False
    for source, row in enumerate(Z):
        used = np.flatnonzero(row)
        before = np.count_nonzero(Z[:, used], axis=1)
        before[source] = 0
        tangled = np.flatnonzero(before > len(used) / 2)
        if not len(tangled):
            continue
        codes = Z[np.ix_(tangled, used)]
        shares = np.quantile(codes / row[used], 0.5, axis=1, method="lower")
        codes -= np.outer(shares, row[used])
        codes *= np.abs(codes) > cut
        sparser = np.count_nonzero(codes, axis=1) < before[tangled]
        Z[np.ix_(tangled[sparser], used)] = codes[sparser]
        X[:, source] += X[:, tangled[sparser]] @ shares[sparser]
        changed |= bool(sparser.any())
    return changed


def _fit_columns(X: Array, Y: Array, Z: Array) -> Array:
    """Least squares for X in Y = X Z. The small ridge holds an unused column in its place."""
    ridge = 1e-9
    return np.linalg.solve(Z @ Z.T + ridge * np.eye(len(Z)), Z @ Y.T + ridge * X.T).T
