"""The columns of a leaf's blocks in Curricula I to III (Figures 1 to 3).

Each function takes the solution's piece on a block, as (y, z) with shape (2, variables), and gives
the block's columns with shape (columns, 2, variables). The first column is that piece.
"""

import numpy as np
from numpy.random import Generator

from satl0.arrays import Array

_DRAWS = 50


def on_support(piece: Array, columns: int, rng: Generator) -> Array:
    """Curriculum I: random signs wherever the piece is non-zero."""
    signs = _independent_signs(piece.sum(axis=0), columns, rng)
    return _with_piece(piece, signs[:, None, :] * (piece != 0))


def paired(piece: Array, columns: int, rng: Generator) -> Array:
    """Curriculum II: a random sign on one of y[j] and z[j], so each column is l0-minimal."""
    return _with_piece(piece, _on_either(_independent_signs(piece.sum(axis=0), columns, rng), rng))


def sign_patterns(piece: Array, columns: int, rng: Generator) -> Array:
    """Curriculum III: as II, but with more columns than variables, distinct up to sign."""
    signs = _spread_signs(np.where(piece.sum(axis=0) < 0, -1, 1), columns, rng, up_to_sign=True)
    return _with_piece(piece, _on_either(signs, rng))


def assignments(piece: Array, columns: int, rng: Generator) -> Array:
    """Curriculum III: 0/1 assignments, which the identity rows can't tell apart."""
    y = _spread_signs(np.where(piece[0] != 0, 1, -1), columns, rng, up_to_sign=False) > 0
    return _with_piece(piece, np.stack([y, ~y], axis=1))


def _with_piece(piece: Array, block: Array) -> Array:
    return np.concatenate([piece[None], block[1:]]).astype(np.int8)


def _on_either(signs: Array, rng: Generator) -> Array:
    on_y = rng.random(signs.shape) < 0.5
    return np.stack([signs * on_y, signs * ~on_y], axis=1)


def random_signs(shape: tuple[int, ...], rng: Generator) -> Array:
    return rng.integers(0, 2, shape, np.int8) * np.int8(2) - np.int8(1)


def _independent_signs(first: Array, columns: int, rng: Generator) -> Array:
    """Random signs of full rank, together with `first`, where the shape allows it."""
    for _ in range(_DRAWS):
        signs = random_signs((columns, len(first)), rng)
        if np.linalg.matrix_rank(np.vstack([first, signs[1:]])) == min(signs.shape):
            break
    return signs


def _spread_signs(first: Array, columns: int, rng: Generator, up_to_sign: bool) -> Array:
    """`first`, then each time the random candidate that lies farthest from those chosen.

    Columns that differ in one place only are the ones that l1 confuses.
    """
    candidates = random_signs((8 * columns + 32, len(first)), rng).astype(np.float32)
    chosen, closeness = [first.astype(np.float32)], np.full(len(candidates), -np.inf)
    while len(chosen) < columns:
        overlap = candidates @ chosen[-1]
        closeness = np.maximum(closeness, np.abs(overlap) if up_to_sign else overlap)
        chosen.append(candidates[closeness.argmin()])
    return np.array(chosen, np.int8)
