"""Put an exact cover problem together, item by item. A literal's option has the literal's code."""

import numpy as np

from satl0.base.arrays import Array
from satl0.cover.problem import Cover
from satl0.formula.rows import Rows
from satl0.structure.subsets import codes


def both_signs(variables: Array) -> Rows:
    """For each variable, the row that chooses between it and its negation."""
    return Rows.from_table(np.column_stack([variables, -variables]))


class Entries:
    """Collects which option names which item, in which colour."""

    def __init__(self) -> None:
        self.items = 0
        self._parts: list[tuple[Array, Array, Array]] = []

    def add(self, count: int, options: Array, items: Array, colours: Array | None = None) -> None:
        """`count` new items, which `items` numbers from 0, in rising order."""
        colours = np.zeros(len(items), np.int32) if colours is None else colours
        self._parts.append((options, items + self.items, colours))
        self.items += count

    def add_rows(self, rows: Rows, colours: Array | None = None) -> None:
        self.add(len(rows), codes(rows.literals), rows.row_of_literal, colours)

    def cover(self, primary: int, is_possible: Array) -> tuple[Cover, Array]:
        """The problem, and the numbers here of its options. Those that can't be chosen are gone."""
        option, item, colour = (
            np.concatenate(arrays, dtype=np.int32) for arrays in zip(*self._parts, strict=True)
        )
        # Sorting numbers is several times quicker than finding the order that sorts them.
        order = np.sort((option.astype(np.int64) << 32) + np.arange(len(option))) & 0xFFFFFFFF
        option, item, colour = option[order], item[order], colour[order]
        # An option that names an item twice clashes with itself, unless in one colour.
        again = np.flatnonzero((option[1:] == option[:-1]) & (item[1:] == item[:-1])) + 1
        clashes = again[(colour[again] != colour[again - 1]) | (colour[again] == 0)]
        keep = is_possible[option] & ~np.isin(option, option[clashes])
        keep[again] = False
        lengths = np.bincount(option[keep])
        options = np.flatnonzero(lengths)
        starts = np.concatenate([[0], lengths[options].cumsum()])
        return Cover(primary, self.items, starts, item[keep], colour[keep]), options
