"""Update rules for a dictionary A with unit columns, from a batch B = A* X with signs in X.

A* is the true dictionary, with m columns, the atoms, and a sample uses k of them. The Hebbian and
the unbiased rule are those of Arora, Ge, Ma and Moitra's neural sparse coding; Olshausen-Field is
their baseline. They average an update over the whole batch, and take a step of order m/k. Here each
atom averages over only the samples that use it, a share of about k/m. That gives a step of the same
order, and a rule needn't know k.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array
from satl0.factor.spectral import unit_columns
from satl0.sparse.operands import as_dense

_THRESHOLD = 0.5  # halfway between a code of 0 and a sign
_STEP = 0.5  # the share of its mean update by which an atom moves
_PENALTY = 0.2  # on the l1 norm of the codes, in Olshausen-Field
_DESCENT_STEPS = 15  # that Olshausen-Field takes to find a batch's codes

# (dictionary, batch) -> dictionary
Rule = Callable[[Array, Array], Array]


def learn_online(rule: Rule, A: Array, batches: Iterable[Array]) -> Iterator[Array]:
    """The dictionary after each batch. No batch is kept."""
    for B in batches:
        A = rule(A, B)
        yield A


def threshold(X: Array) -> Array:
    """Zero out the entries that are nearer to 0 than to a sign."""
    return X * (np.abs(X) > _THRESHOLD)


def hebbian_rule(A: Array, B: Array) -> Array:
    """x = threshold(A^T b), then A <- A + step * sum of (b - A x) sgn(x)^T."""
    A, B = _operands(A, B)
    return hebbian_step(A, B, A.T @ B)


def hebbian_step(A: Array, B: Array, overlaps: Array) -> Array:
    """`hebbian_rule`, for a caller that has checked operands and their overlaps A^T B."""
    # Comparisons are several times faster than `np.sign`, whose branches are unpredictable here.
    above, below = overlaps > _THRESHOLD, overlaps < -_THRESHOLD
    signs = (above.view(np.int8) - below.view(np.int8)).astype(overlaps.dtype)
    fires = np.abs(signs)
    return _moved(A, (B - A @ (overlaps * fires)) @ signs.T, fires)


def unbiased_rule(A: Array, B: Array) -> Array:
    """The Hebbian rule, but atom j decodes with C_j: A with A_j projected out of the other columns.

    As C_j = A - A_j cosines[j] with cosines[j, j] = 0, no C_j is formed, and atom j decodes only
    the samples in which it fires.
    """
    A, B = _operands(A, B)
    overlaps, cosines = B.T @ A, A.T @ A
    np.fill_diagonal(cosines, 0)
    X = threshold(overlaps.T)
    atom, sample = np.nonzero(X)
    own = X[atom, sample]
    codes = threshold(overlaps[sample] - own[:, None] * cosines[atom])
    signs = sparse.csr_array((np.sign(own), (atom, np.arange(len(own)))), (len(X), len(own)))
    sums = signs @ codes  # row j: the sum of sgn(x_j) x, in the codes of C_j
    explained = A @ sums.T - A * (cosines * sums).sum(axis=1)
    return _moved(A, B @ np.sign(X).T - explained, X)


def olshausen_field_rule(A: Array, B: Array) -> Array:
    """Proximal descent on |b - A x|^2 / 2 + penalty |x|_1, then A <- A + step * sum of r x^T."""
    A, B = _operands(A, B)
    rate = 1 / np.linalg.norm(A, 2) ** 2
    X = np.zeros((A.shape[1], B.shape[1]), A.dtype)
    for _ in range(_DESCENT_STEPS):
        X += rate * A.T @ (B - A @ X)
        X -= X.clip(-rate * _PENALTY, rate * _PENALTY)
    return _moved(A, (B - A @ X) @ X.T, threshold(X))


def _operands(A: Array, B: Array) -> tuple[Array, Array]:
    A = as_dense(A, "the dictionary")
    return A if A.dtype.kind == "f" else A.astype(float), as_dense(B, "the batch", rows=len(A))


def _moved(A: Array, update: Array, X: Array) -> Array:
    uses = (X != 0).sum(axis=1, dtype=np.int32).clip(min=1).astype(A.dtype)
    return unit_columns(A + _STEP * update / uses)
