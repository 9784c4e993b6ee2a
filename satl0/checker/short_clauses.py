"""Clauses of one or two different literals, each as one integer: its key.

They may be millions. A sorted array of keys is many times smaller than a set, and quicker to make.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.rows import Rows

_FEW_KEYS = 1000  # are not worth sorting for a search


class KeySet:
    def __init__(self, keys: Array) -> None:
        # The last is above every key, so that no search runs off the end.
        self._sorted = np.append(keys, np.iinfo(np.int64).max)
        self._sorted.sort()
        self._as_integers: Sequence[int] = self._sorted.data  # quicker to read one by one

    def __len__(self) -> int:
        return len(self._sorted) - 1

    def __contains__(self, key: int) -> bool:
        return self._as_integers[bisect_left(self._as_integers, key)] == key

    def has_each(self, keys: Array) -> Array:
        if len(keys) <= _FEW_KEYS:
            return self._search(keys)
        # Searches in rising order stay in the processor's cache, and are several times quicker.
        rising = np.sort(keys)
        is_found = self._search(rising)
        if is_found.all():
            return is_found
        found = np.empty_like(is_found)
        found[np.argsort(keys)] = is_found
        return found

    def table_of(self, literals: Array) -> tuple[Array, Array]:
        """For each two different values among these literals, and each with itself, whether they
        make a clause. Also gives the row of that table for each literal."""
        values, place = np.unique(literals.astype(np.int64), return_inverse=True)
        table = np.zeros((len(values), len(values)), bool)
        # Clauses with the same lower literal lie side by side, so only those runs are read.
        starts = self._sorted.searchsorted(key_of(values, values))
        lengths = self._sorted.searchsorted(key_of(values, values[-1:]), side="right") - starts
        lower = np.repeat(np.arange(len(values)), lengths)
        starts_in_lower = lengths.cumsum() - lengths
        keys = self._sorted[np.arange(len(lower)) + (starts - starts_in_lower)[lower]]
        higher_literal = keys - key_of(values, 0)[lower]
        higher = values.searchsorted(higher_literal)
        is_among = values[higher] == higher_literal
        lower, higher = lower[is_among], higher[is_among]
        table[lower, higher] = table[higher, lower] = True
        return table, place

    def _search(self, keys: Array) -> Array:
        return self._sorted[self._sorted.searchsorted(keys)] == keys


def key_of(lower: Any, higher: Any) -> Any:
    """For two literals, or two arrays of them. A unit clause has its literal twice."""
    return (lower << 32) + higher


def keys_of(first: Array, second: Array) -> Array:
    """For pairs of literals in either order."""
    return key_of(np.minimum(first, second, dtype=np.int64), np.maximum(first, second))


def short_clauses(clauses: Rows) -> tuple[Array, Array]:
    """Which of the clauses are short, as a mask, and the keys of those, in order."""
    literals, starts, widths = clauses.literals, clauses.starts[:-1], clauses.widths
    is_short = (widths == 1) | (widths == 2)
    second_at = clauses.starts[1:] - 1
    # A wider clause is short if it only repeats two literals. Then it does so in its first three.
    wide = np.flatnonzero(widths > 2)
    a, b, c = (literals[starts[wide] + place] for place in range(3))
    for number in wide[(a == b) | (a == c) | (b == c)].tolist():
        row = clauses[number]
        if len(different := list(dict.fromkeys(row))) <= 2:
            is_short[number] = True
            second_at[number] = starts[number] + row.index(different[-1])
    return is_short, keys_of(literals[starts[is_short]], literals[second_at[is_short]])
