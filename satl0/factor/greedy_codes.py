"""Sparse codes of any size for many samples at once, by orthogonal least squares.

Each step adds the atom that lowers a sample's residual most. Samples, atoms and codes are rows. A
vector's *energy* is its squared length.
"""

from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.factor.spectral import unit_columns

_CHUNK_ENTRIES = 2**19  # of the largest work array, so that it stays near the processor's cache
_ROUNDING = 100  # machine epsilons: a smaller share of a sample's energy is rounding error
_NEGLIGIBLE = 1e-8  # the least such share, even in double precision: atoms are learnt in single
_DEPENDENT = 1e-4  # an atom with less energy outside those chosen would get a huge code
# A step must gain this many times what it is expected to gain on pure noise. The margin keeps noise
# from passing by luck.
_ABOVE_CHANCE = 1.3


@dataclass(frozen=True)
class Coding:
    codes: Array
    surprise: Array  # for each step and sample: the fall in log energy, less what noise would give


def greedy_codes(
    atoms: Array, samples: Array, sparsity: int, spare: int = 0, use_spare: bool = False
) -> Coding:
    """Give each sample `sparsity` of the unit atoms, or fewer if they fit it exactly.

    `spare` further steps are measured. With `use_spare`, a sample keeps those that beat chance.
    """
    most = sparsity + spare
    gram = atoms @ atoms.T
    codes = np.zeros((len(samples), len(atoms)), atoms.dtype)
    surprise = np.empty((most, len(samples)))
    precision = np.finfo(atoms.dtype)
    size = max(1, _CHUNK_ENTRIES // (most * len(atoms)))
    for at in range(0, len(samples), size):
        chunk = samples[at : at + size]
        chosen, triangle, gains = _pursue(chunk @ atoms.T, gram, most)
        energy = energies(chunk)
        rounding = max(_ROUNDING * precision.eps, _NEGLIGIBLE) * energy + precision.tiny
        left = np.maximum(energy - np.square(gains).cumsum(axis=0), rounding)
        falls = -np.diff(np.log(np.vstack([energy + rounding, left])), axis=0)
        surprise[:, at : at + size] = falls = falls - _chance(most, *atoms.shape)[:, None]
        extra = falls.cumsum(axis=0)[sparsity - 1 :].argmax(axis=0) * use_spare
        kept = np.arange(most)[:, None] < sparsity + extra
        kept[1:] &= left[:-1] > rounding
        values = _back_substitute(triangle, gains * kept)
        values[np.square(values) < rounding] = 0  # an atom that later ones made needless
        for step in range(most):
            codes[at + np.arange(len(chunk)), chosen[step]] += values[step]
    return Coding(codes, surprise)


def energies(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def unit_rows(rows: Array) -> Array:
    return unit_columns(rows.T).T


def _pursue(overlaps: Array, gram: Array, steps: int) -> tuple[Array, Array, Array]:
    """Gram-Schmidt on each sample's chosen atoms, kept as overlaps with all the atoms.

    For each step and sample: the atom, its row of the triangular factor, and the sample's
    coordinate along the new direction.
    """
    count, sample = len(overlaps), np.arange(len(overlaps))
    directions = np.empty((steps - 1, *overlaps.shape), gram.dtype)
    triangle = np.zeros((steps, steps, count), gram.dtype)
    chosen, gains = np.empty((steps, count), int), np.empty((steps, count), gram.dtype)
    # Each atom's energy outside the span of those chosen, and a margin that keeps it positive.
    outside = np.full_like(overlaps, 1 + _DEPENDENT)
    work = np.empty_like(overlaps)
    for step in range(steps):
        np.square(overlaps, out=work)
        if step:
            work /= outside
        chosen[step] = atom = work.argmax(axis=1)
        room = outside[sample, atom] - _DEPENDENT
        length = np.sqrt(np.where(room > _DEPENDENT, room, np.inf))
        earlier = directions[:step, sample, atom]
        triangle[:step, step], triangle[step, step] = earlier, length
        gains[step] = overlaps[sample, atom] / length
        if step == steps - 1:
            break
        direction = gram.take(atom, axis=0, out=directions[step], mode="clip")  # "raise" copies
        if step:
            direction -= np.einsum("sn,snm->nm", earlier, directions[:step], out=work)
            direction /= length[:, None]
        overlaps -= np.multiply(direction, gains[step, :, None], out=work)
        outside -= np.square(direction, out=work)
        np.maximum(outside, _DEPENDENT, out=outside)  # rounding can take it lower
    return chosen, triangle, gains


def _chance(steps: int, atoms: int, features: int) -> Array:
    """The fall in log energy that each step could reach on noise.

    The best of m random directions in n dimensions leaves about m^(-2 / (n - 1)) of the energy.
    """
    dimensions = np.maximum(features - 1 - np.arange(steps), 1)
    return _ABOVE_CHANCE * 2 * np.log(atoms) / dimensions


def _back_substitute(triangle: Array, values: Array) -> Array:
    for step in reversed(range(len(values))):
        values[step] /= triangle[step, step]
        values[:step] -= triangle[:step, step] * values[step]
    return values
