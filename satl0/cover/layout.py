"""An exact-cover problem in the arrays that the search reads: see tree/problem.h."""

from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.cover.problem import Cover

# A state is kept for each option and each depth. A problem that would need more words than this
# (64 MiB) is searched without states, and so without bit sets and without a memo. Its memory is
# then proportional to the input.
_MOST_STATE_WORDS = 1 << 23


@dataclass(frozen=True, eq=False)
class Layout:
    primary: int
    items: int
    rows: int
    starts: Array
    coloured: Array
    covers: Array
    item: Array
    colour: Array
    item_starts: Array
    item_option: Array
    item_colour: Array
    colour_starts: Array
    option_rows: Array

    @property
    def state_words(self) -> int:
        return self.option_rows.shape[1]


def lay_out(cover: Cover) -> Layout:
    options, option = cover.options, cover.option_of_entry
    colour, colour_starts = _colour_rows(cover)
    is_primary = cover.item < cover.primary
    # In each option: primary items, then plain secondary ones, then those with a colour.
    order = np.argsort(3 * option.astype(np.int64) + ~is_primary + (colour > 0), kind="stable")
    item, colour = cover.item[order], colour[order]
    # NumPy sorts 16-bit keys by radix, which is several times quicker.
    by_item = np.argsort(item.astype(np.min_scalar_type(cover.items)), kind="stable")
    rows = int(colour_starts[-1])
    return Layout(
        primary=cover.primary,
        items=cover.items,
        rows=rows,
        starts=_int32(cover.starts),
        coloured=_int32(cover.starts[1:] - np.bincount(option[colour > 0], minlength=options)),
        covers=_int32(np.bincount(option[is_primary], minlength=options)),
        item=_int32(item),
        colour=colour,
        item_starts=_int32(np.append(0, np.bincount(item, minlength=cover.items).cumsum())),
        item_option=option[by_item],
        item_colour=colour[by_item],
        colour_starts=_int32(colour_starts),
        option_rows=_option_rows(cover, option, np.where(colour > 0, colour, item), rows),
    )


def _colour_rows(cover: Cover) -> tuple[Array, Array]:
    """The row of each entry's colour, or 0; and where each item's rows start."""
    entries = np.flatnonzero(cover.colour)
    pairs = cover.item[entries].astype(np.int64) << 32 | cover.colour[entries].astype(np.uint32)
    distinct, which, uses = np.unique(pairs, return_inverse=True, return_counts=True)
    shared = uses > 1  # a colour that one option has to itself is as good as none
    row = np.zeros(len(cover.item), np.int32)
    row[entries] = np.where(shared, cover.items + shared.cumsum() - 1, 0)[which]
    return row, cover.items + np.searchsorted(distinct[shared] >> 32, np.arange(cover.items + 1))


def _option_rows(cover: Cover, option: Array, row: Array, rows: int) -> Array:
    options, words = cover.options, -(-rows // 64)
    if (options + cover.primary) * words > _MOST_STATE_WORDS:
        return np.zeros((options, 0), np.uint64)
    sets = np.zeros(options * words, np.uint64)
    # An option names a row once, so adding sets the bit; NumPy does that quickest.
    np.add.at(sets, option * words + (row >> 6), np.uint64(1) << (row & 63).astype(np.uint64))
    return sets.reshape(options, words)


def _int32(values: Array) -> Array:
    return np.ascontiguousarray(values, np.int32)
