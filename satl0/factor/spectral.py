"""The pairwise spectral start of Arora, Ge, Ma and Moitra's neural sparse coding.

For samples b and b', let M = mean over the samples c of (b.c) (b'.c) c c^T. If b and b' share
exactly one atom, M has one large eigenvalue, and its eigenvector is close to that atom. M is never
formed: a row of `weights` holds one pair's (b.c) (b'.c), and all pairs advance together.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.base.seeds import as_generator
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.operands import as_count, as_dense

_PAIRS_PER_ATOM = 12  # many pairs share no atom or several, and others repeat an atom
_PASSES = 3  # over the samples, for each of the two eigenvectors
_OJA_BATCHES = 4  # in one pass
# Candidates with this cosine or more count as one atom. It is below 0.71, the cosine between an
# atom and an equal mixture of it with another, so that such mixtures are dropped too.
_SAME_ATOM = 0.6

# (samples, weights, vectors) -> vectors nearer to the top eigenvectors, after one pass.
EigenStep = Callable[[Array, Array, Array], Array]


def power_step(B: Array, weights: Array, V: Array) -> Array:
    """v <- M v, for each pair's M and its column v of V."""
    drive = (V.T @ B).astype(np.result_type(V, B, weights), copy=False)
    drive *= weights
    return B @ drive.T


def oja_step(B: Array, weights: Array, V: Array) -> Array:
    """Oja's rule in small batches: v <- v + rate * weight * y (c - y v), where y = v.c."""
    size = -(-B.shape[1] // _OJA_BATCHES)
    activity = np.full(V.shape[1], 1e-12, V.dtype)
    for at in range(0, B.shape[1], size):
        batch = B[:, at : at + size]
        y = V.T @ batch
        drive = weights[:, at : at + size] * y
        decay = (drive * y).sum(axis=1)
        activity += np.abs(drive * y).sum(axis=1)  # each vector's rate is 1 / activity
        V = unit_columns(V + (batch @ drive.T - decay * V) / activity)
    return V


def spectral_start(
    B: Array, atoms: int, rng: Generator, step: EigenStep = power_step, deadline: Deadline = NEVER
) -> Array:
    """At most `atoms` unit columns, each near an atom of the whitened samples B.

    The slides accept a pair by fixed bounds on the two top eigenvalues. Ranking the pairs by
    |lambda2 / lambda1| needs no constants.
    """
    B, rng = as_dense(B, "B").astype(np.float32), as_generator(rng)
    atoms = as_count(atoms, "atoms")
    if not B.any():
        raise InputError("B must hold a sample that is not zero")
    weights, guess = _pairs(B, _PAIRS_PER_ATOM * atoms, rng)
    top, second = unit_columns(guess), rng.standard_normal(guess.shape, np.float32)
    for _ in range(_PASSES):
        deadline.check()
        top = unit_columns(step(B, weights, top))
    for _ in range(_PASSES):
        deadline.check()
        second = power_step(B, weights, unit_columns(second))
        second -= top * (top * second).sum(axis=0)
    firing = top.T @ B
    lambda1 = np.abs(np.einsum("ps,ps->p", np.square(firing, out=firing), weights))
    ratios = np.linalg.norm(second, axis=0) / np.maximum(lambda1, 1e-12)
    return distinct(top[:, np.argsort(ratios)], atoms)


def unit_columns(A: Array) -> Array:
    return A / np.maximum(np.linalg.norm(A, axis=0), 1e-12)


def _pairs(B: Array, count: int, rng: Generator) -> tuple[Array, Array]:
    """Each pair's weights, and b + b', in which a shared atom counts twice.

    Most pairs share nothing, so b' is drawn in proportion to (b.b')^2, and signed to agree with b.
    """
    b = B[:, rng.choice(np.flatnonzero(B.any(axis=0)), count)]
    overlaps = b.T @ B
    odds = np.square(overlaps)
    odds.cumsum(axis=1, out=odds)
    partners = (odds >= odds[:, -1:] * rng.random((count, 1), np.float32)).argmax(axis=1)
    partner = B[:, partners] * np.sign(overlaps[np.arange(count), partners])
    overlaps *= np.matmul(partner.T, B, out=odds)
    return overlaps, b + partner


def distinct(ranked: Array, most: int) -> Array:
    """The first `most` columns that are no near-duplicates of an earlier choice."""
    chosen: list[int] = []
    fresh = np.ones(ranked.shape[1], bool)
    while fresh.any() and len(chosen) < most:
        chosen.append(int(fresh.argmax()))
        fresh &= np.abs(ranked[:, chosen[-1]] @ ranked) < _SAME_ATOM
    return ranked[:, chosen]
