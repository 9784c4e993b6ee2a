"""Free a dictionary from a local minimum: a duplicate atom, an idle one, or a blend of two.

An atom is poor if it is *idle*, which means that it is little used or nearly repeats another, or if
the samples that use it are fitted badly. Its place goes to a direction that explains much of what
the other atoms leave over. The poor atom is a candidate too, so it stays if nothing is better.
"""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.factor.greedy_codes import energies, unit_rows

# The most idle atoms, and the most badly fitting ones, that are replaced in one round. With more, a
# sample would often lack several atoms, and the candidates drawn from it would be blends.
_MOST_OF_A_KIND = 6
_IDLE = 0.5  # an atom is idle below this share of the median atom's worth
_MISFIT = 1.3  # times the median atom's residual, which is more than sampling alone gives
_CANDIDATES_PER_ATOM = 4  # several, since some start from a sample that blends atoms
_SHARPENING_STEPS = 4  # a candidate that starts near an atom has settled by then
_INCUMBENCY = 1.1  # a candidate must be clearly better than the atom that it replaces
_TINY = 1e-20  # keeps a division finite


def replace_poor_atoms(atoms: Array, codes: Array, residuals: Array, rng: Generator) -> Array:
    """Give the poor atoms' places to the directions that best explain what the others leave."""
    poor = _poor_atoms(atoms, codes, residuals)
    if not 0 < len(poor) < len(atoms):
        return atoms
    left = residuals + codes[:, poor] @ atoms[poor]
    if not left.any():
        return atoms
    sizes = energies(left) + _TINY
    candidates = np.vstack([atoms[poor], _candidates(left, sizes, len(poor), rng)])
    overlaps = candidates @ left.T
    merits = np.square(overlaps) * _purity(overlaps, sizes)
    merits[: len(poor)] *= _INCUMBENCY
    novelty = 1 - np.square(candidates @ np.delete(atoms, poor, axis=0).T).max(axis=1)
    merits *= novelty.clip(min=0)[:, None]
    atoms = atoms.copy()
    for place in poor:
        chosen = merits.sum(axis=1).argmax()
        atoms[place] = candidates[chosen]
        merits = np.maximum(merits - merits[chosen], 0)
    return atoms


def _poor_atoms(atoms: Array, codes: Array, residuals: Array) -> Array:
    """Those that would hardly be missed, and those whose samples are fitted badly."""
    likeness = np.square(atoms @ atoms.T)
    np.fill_diagonal(likeness, 0)
    squares = np.square(codes)
    energy = squares.sum(axis=0) + _TINY
    worth = energy * (1 - likeness.max(axis=1))
    misfit = energies(residuals) @ squares / energy
    idle, wrong = np.argsort(worth)[:_MOST_OF_A_KIND], np.argsort(-misfit)[:_MOST_OF_A_KIND]
    return np.union1d(
        idle[worth[idle] < _IDLE * np.median(worth)],
        wrong[misfit[wrong] > _MISFIT * np.median(misfit)],
    )


def _candidates(left: Array, sizes: Array, places: int, rng: Generator) -> Array:
    """Large rows of `left`, each moved towards the rows that point nearly the same way."""
    odds = sizes.astype(float)
    rows = unit_rows(
        left[rng.choice(len(left), _CANDIDATES_PER_ATOM * places, p=odds / odds.sum())]
    )
    for _ in range(_SHARPENING_STEPS):
        overlaps = rows @ left.T
        rows = unit_rows((overlaps * _purity(overlaps, sizes)) @ left)
    return rows[energies(rows) > 0.5]  # a row of rounding errors doesn't reach unit length


def _purity(overlaps: Array, sizes: Array) -> Array:
    """A high power of the cosine, so that one true atom beats a blend of two similar ones."""
    return np.square(np.square(overlaps) / sizes)
