"""Which rows of literals repeat or lie within others.

The answers serve to leave out what is redundant. So a row may be overlooked, but never misjudged.
"""

import numpy as np

from satl0.base.arrays import Array, random_keys
from satl0.formula.rows import Rows

# Of a row with the rows that hold its rarest literal. Latin squares take 3, and Sudoku 4.
_COMPARISONS_FOR_A_LITERAL = 8
_LEAST_COMPARISONS = 1_000_000  # take some tens of milliseconds


def ranges(firsts: Array, lengths: Array) -> Array:
    """The numbers from each first on, so many of them, one range after the other."""
    ends = lengths.cumsum()
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(firsts - ends + lengths, lengths)


def codes(literals: Array) -> Array:
    """2 v for v, and 2 v + 1 for its negation."""
    return 2 * np.abs(literals) + (literals < 0)


def without_duplicates(rows: Rows) -> Rows:
    """The first of each set of rows that differ only in the order of their literals."""
    members = codes(rows.literals)
    keys = random_keys(int(members.max(initial=0)) + 1)[members]
    sums = np.diff(np.concatenate([np.zeros(1, np.uint64), keys.cumsum()])[rows.starts])
    order, widths = np.argsort(sums, kind="stable"), rows.widths
    earlier, later = order[:-1], order[1:]
    alike = (sums[earlier] == sums[later]) & (widths[earlier] == widths[later])
    if not alike.any():
        return rows
    earlier, later = earlier[alike], later[alike]
    entries = _sorted_entries(rows).astype(np.int32)  # the low half is the literal's code
    first, second = (entries[ranges(rows.starts[r], widths[r])] for r in (earlier, later))
    keep = np.ones(len(rows), bool)
    keep[later] = Rows.from_widths(first, widths[later]).count(first != second) > 0
    return rows.select(keep)


def within(inner: Rows, outer: Rows, strictly: bool = False) -> tuple[Array, Array]:
    """Pairs of row numbers: an inner row, and an outer one that has all its literals.

    Inner rows that are empty or repeat a literal are passed over. `strictly` asks for a wider row.
    """
    if not (len(inner.literals) and len(outer.literals)):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    members, widths = codes(inner.literals), inner.widths
    small, large = _candidates(inner, outer)
    wide_enough = outer.widths[large] >= widths[small] + strictly
    small, large = small[wide_enough], large[wide_enough]
    known = _sorted_entries(outer)

    def has(rows: Array, entries: Array) -> Array:
        keys = (rows << 32) + members[entries]
        return known[np.minimum(np.searchsorted(known, keys), len(known) - 1)] == keys

    # Two literals rule out nearly all candidates, so that few rows are compared in full.
    for probe in (inner.starts[:-1], inner.starts[1:] - 1):
        likely = has(large, probe[small])
        small, large = small[likely], large[likely]
    affordable = widths[small].cumsum() <= _budget(inner, outer)
    small, large = small[affordable], large[affordable]
    found = has(np.repeat(large, widths[small]), ranges(inner.starts[small], widths[small]))
    complete = Rows.from_widths(found, widths[small]).count(~found) == 0
    if complete.any():
        complete &= ~_repeats_a_literal(inner)[small]
    return small[complete], large[complete]


def is_within(inner: Rows, outer: Rows, strictly: bool = False) -> Array:
    """A mask of the inner rows that `within` finds."""
    return np.bincount(within(inner, outer, strictly)[0], minlength=len(inner)) > 0


def _candidates(inner: Rows, outer: Rows) -> tuple[Array, Array]:
    """Each inner row, with each outer row that has its rarest literal."""
    members, outer_members = codes(inner.literals), codes(outer.literals).astype(np.int64)
    degree = np.bincount(outer_members, minlength=int(members.max()) + 1)
    small = np.flatnonzero(inner.widths)
    rarest = np.minimum.reduceat((degree[members] << 32) + members, inner.starts[small])
    counts, member = rarest >> 32, rarest.astype(np.int32)
    counts[counts.cumsum() > _budget(inner, outer)] = 0
    rows_by_member = np.sort((outer_members << 32) + outer.row_of_literal) & 0xFFFFFFFF
    firsts = (degree.cumsum() - degree)[member]
    return np.repeat(small, counts), rows_by_member[ranges(firsts, counts)]


def _budget(inner: Rows, outer: Rows) -> int:
    literals = len(inner.literals) + len(outer.literals)
    return _LEAST_COMPARISONS + _COMPARISONS_FOR_A_LITERAL * literals


def _sorted_entries(rows: Rows) -> Array:
    """One integer for each literal: its row in the high half, and its code in the low one."""
    return np.sort((rows.row_of_literal << 32) + codes(rows.literals))


def _repeats_a_literal(rows: Rows) -> Array:
    entries = _sorted_entries(rows)
    return np.bincount(entries[1:][entries[1:] == entries[:-1]] >> 32, minlength=len(rows)) > 0
