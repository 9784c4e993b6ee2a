"""Rows of distinct variables, drawn independently or with even degrees."""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.base.errors import OptionError

# A regular table is shuffled whole, and a variable that is twice in a row is then swapped into
# another row. That is the more random way, but wide rows have too many repeats, so they are dealt.
_WIDEST_SWAPPED = 16


def independent(pool: Array, rows: int, width: int, rng: Generator) -> Array:
    """Each row is a uniform choice of `width` distinct members of the pool."""
    _require(pool, width)
    ranks = np.empty((rows, width), int)
    for taken in range(width):
        ranks[:, taken] = rng.integers(len(pool) - taken, size=rows)
    _ranks_to_places(ranks, len(pool))
    return pool[ranks]


def regular(pool: Array, rows: int, width: int, rng: Generator) -> Array:
    """All members of the pool occur equally often, give or take one."""
    _require(pool, width)
    if width > _WIDEST_SWAPPED:
        return _dealt(pool, rows, width, rng)
    table = rng.permutation(np.resize(rng.permutation(pool), rows * width)).reshape(rows, width)
    while len(clashing := np.flatnonzero((np.diff(np.sort(table), axis=1) == 0).any(axis=1))):
        for row in clashing.tolist():
            _swap_a_repeat(table, row, int(rng.integers(rows)), int(rng.integers(width)))
    return table


def random_signs(shape: int | tuple[int, ...], rng: Generator) -> Array:
    return rng.integers(0, 2, shape) * 2 - 1


def _ranks_to_places(picks: Array, size: int) -> None:
    """Turn each pick's rank among the members not yet taken into its place in the pool, in place.

    Each half of the columns is converted on its own. Then each pick of the later half moves up by
    the number of members at or below it that the earlier half took.
    """
    rows, width = picks.shape
    if width < 2:
        return
    half = width // 2
    earlier, later = picks[:, :half], picks[:, half:]
    _ranks_to_places(earlier, size)
    _ranks_to_places(later, size)
    free_below = np.sort(earlier, axis=1) - np.arange(half)
    row = np.arange(rows)[:, None]  # shifting each row by `size` lets one search serve them all
    found = np.searchsorted((free_below + row * size).ravel(), later + row * size, side="right")
    later += found - row * half


def _dealt(pool: Array, rows: int, width: int, rng: Generator) -> Array:
    """Deal the shuffled pool into the rows, round after round."""
    table = np.empty(rows * width, pool.dtype)
    for start in range(0, len(table), len(pool)):
        deck, begun = rng.permutation(pool), table[start - start % width : start]
        # A row that spans two rounds is completed with members that it doesn't have yet.
        fitting = np.flatnonzero(~np.isin(deck, begun))[: width - len(begun)]
        deck = np.concatenate([deck[fitting], np.delete(deck, fitting)])
        table[start : start + len(pool)] = deck[: len(table) - start]
    return rng.permutation(table.reshape(rows, width))


def _swap_a_repeat(table: Array, row: int, other: int, place: int) -> None:
    members = table[row].tolist()
    at = max(range(len(members)), key=lambda i: members.count(members[i]))
    if table[other, place] not in members:
        table[row, at], table[other, place] = table[other, place], table[row, at]


def _require(pool: Array, width: int) -> None:
    if len(pool) < width:
        raise OptionError(f"too few variables to draw {width} distinct ones; raise --variables")
