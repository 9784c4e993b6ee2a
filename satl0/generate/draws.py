"""Rows of distinct variables, drawn independently or with even degrees."""

import numpy as np
from numpy.random import Generator

from satl0.arrays import Array
from satl0.errors import OptionError


def independent(pool: Array, rows: int, width: int, rng: Generator) -> Array:
    """Each row is a uniform choice of `width` distinct members of the pool."""
    _require(pool, width)
    picks = np.empty((rows, 0), int)
    for taken in range(width):
        pick = rng.integers(len(pool) - taken, size=rows)
        for earlier in np.sort(picks, axis=1).T:
            pick += pick >= earlier
        picks = np.column_stack([picks, pick])
    return pool[picks]


def regular(pool: Array, rows: int, width: int, rng: Generator) -> Array:
    """All members of the pool occur equally often, give or take one."""
    _require(pool, width)
    table = rng.permutation(np.resize(rng.permutation(pool), rows * width)).reshape(rows, width)
    while len(clashing := np.flatnonzero((np.diff(np.sort(table), axis=1) == 0).any(axis=1))):
        for row in clashing.tolist():
            _swap_a_repeat(table, row, int(rng.integers(rows)), int(rng.integers(width)))
    return table


def random_signs(shape: int | tuple[int, ...], rng: Generator) -> Array:
    return rng.integers(0, 2, shape) * 2 - 1


def _swap_a_repeat(table: Array, row: int, other: int, place: int) -> None:
    members = table[row].tolist()
    at = max(range(len(members)), key=lambda i: members.count(members[i]))
    if table[other, place] not in members:
        table[row, at], table[other, place] = table[other, place], table[row, at]


def _require(pool: Array, width: int) -> None:
    if len(pool) < width:
        raise OptionError(f"too few variables to draw {width} distinct ones; raise --variables")
