"""The columns of a leaf's blocks in Curricula I to III (Figures 1 to 3).

Each function takes the solution's pieces (y, z) on blocks of one size, as (blocks, 2, variables),
and gives their columns as (blocks, columns, 2, variables). A block's first column is its piece.

These fills hide nothing. A model's piece has entries 0 and 1, so it is the column whose entries all
have one sign. The identity rows alone also determine a sample, so the clause rows do little at the
inner nodes. `decoys.py` has a fill without these weaknesses.
"""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array

_DRAWS = 50  # attempts at signs of full rank; the last is kept in any case


def on_support(pieces: Array, columns: int, rng: Generator) -> Array:
    """Curriculum I: random signs wherever the piece is non-zero."""
    signs = _independent_signs(pieces.sum(axis=1), columns, rng)
    return _with_pieces(pieces, signs[:, :, None] * (pieces[:, None] != 0))


def paired(pieces: Array, columns: int, rng: Generator) -> Array:
    """Curriculum II: a random sign on one of y[j] and z[j], so each column is l0-minimal."""
    signs = _independent_signs(pieces.sum(axis=1), columns, rng)
    return _with_pieces(pieces, _on_either(signs, rng))


def sign_patterns(pieces: Array, columns: int, rng: Generator) -> Array:
    """Curriculum III: as II, but with more columns than variables, distinct up to sign."""
    signs = _spread_signs(np.where(pieces.sum(axis=1) < 0, -1, 1), columns, rng)
    return _with_pieces(pieces, _on_either(signs, rng))


def _with_pieces(pieces: Array, blocks: Array) -> Array:
    return np.concatenate([pieces[:, None], blocks[:, 1:]], axis=1).astype(np.int8)


def _on_either(signs: Array, rng: Generator) -> Array:
    on_y = rng.random(signs.shape) < 0.5
    return np.stack([signs * on_y, signs * ~on_y], axis=2)


def random_signs(shape: tuple[int, ...], rng: Generator) -> Array:
    return rng.integers(0, 2, shape, np.int8) * np.int8(2) - np.int8(1)


def _independent_signs(first: Array, columns: int, rng: Generator) -> Array:
    """Random signs of full rank, together with `first`, where the shape allows it."""
    for _ in range(_DRAWS):
        signs = random_signs((len(first), columns, first.shape[1]), rng)
        if (np.linalg.matrix_rank(_with_pieces(first, signs)) == min(signs.shape[1:])).all():
            break
    return signs


def _spread_signs(first: Array, columns: int, rng: Generator) -> Array:
    """Sign patterns that are far apart, since l1 confuses columns that differ in one place only.

    The first is `first`. Each further one is the random candidate that lies farthest from all those
    before it, up to sign.
    """
    blocks, variables = first.shape
    candidates = random_signs((blocks, 8 * columns + 32, variables), rng).astype(np.float32)
    chosen, closeness = [first.astype(np.float32)], np.float32(-np.inf)
    while len(chosen) < columns:
        overlap = (candidates @ chosen[-1][..., None])[..., 0]
        closeness = np.maximum(closeness, np.abs(overlap))
        chosen.append(candidates[np.arange(blocks), closeness.argmin(axis=1)])
    return np.stack(chosen, axis=1).astype(np.int8)
