"""From at-most rows to linear inequalities, and which of them could matter to a count."""

from dataclasses import dataclass

import numpy as np

from satl0.algebra.violations import TOLERANCE, Inequalities
from satl0.base.arrays import Array, distinct, random_keys
from satl0.formula.blocks import Block, Kind
from satl0.formula.rows import Rows

NO_ROW = -1
_SMALL_CORE = 0.75  # of the literals; a larger core is no quicker to solve than the whole


def clauses_as_at_most(clauses: Rows) -> Block:
    """Not all of a clause's literals are false."""
    return Block(Kind.AT_MOST, Rows(-clauses.literals, clauses.starts), clauses.widths - 1)


@dataclass(frozen=True, eq=False)
class OpenRows:
    """At-most rows without fixed literals, repeated rows, and rows that always hold.

    Variable i + 1 stands for `variables[i]`. `source` has each row's number among those given.
    A row and its `opposite`, if it has one, together say "exactly".
    """

    block: Block
    variables: Array
    source: Array
    opposite: Array

    @classmethod
    def of(cls, given: Block, units: Array) -> "OpenRows":
        rows, bounds = given.rows, given.bounds
        if len(units):
            true, false = np.isin(rows.literals, units), np.isin(rows.literals, -units)
            rows, bounds = rows.filter(~true & ~false), bounds - rows.count(true)
        variables, numbers = _renumbered(np.abs(rows.literals))
        rows = Rows((numbers + 1).astype(np.int32) * np.sign(rows.literals), rows.starts)

        # A row's key is that of its left side as a linear form, so its opposite has the negative.
        keys = random_keys(len(variables)).view(np.int64)[numbers] * np.sign(rows.literals)
        keys, right = rows.count(keys), bounds - rows.count(rows.literals < 0)
        order = np.lexsort((right, keys))
        order = order[(bounds < rows.widths)[order]]
        order = order[np.append(True, keys[order][1:] != keys[order][:-1])[: len(order)]]
        match = order[np.searchsorted(keys[order], -keys[order]) % max(len(order), 1)]
        is_pair = (keys[match] == -keys[order]) & (right[match] == -right[order]) & (match != order)
        keep, opposite = np.zeros(len(rows), bool), np.full(len(rows), NO_ROW)
        keep[order], opposite[order[is_pair]] = True, match[is_pair]
        everything = cls(
            Block(Kind.AT_MOST, rows, bounds), variables, np.arange(len(rows)), opposite
        )
        return everything.select(keep)

    def select(self, keep: Array) -> "OpenRows":
        """The rows that a mask keeps, which must keep their opposites too."""
        opposite = np.where(self.opposite == NO_ROW, NO_ROW, (keep.cumsum() - 1)[self.opposite])
        return OpenRows(self.block.select(keep), self.variables, self.source[keep], opposite[keep])

    @property
    def is_group(self) -> Array:
        """The rows that say more than a clause."""
        return self.block.bounds < self.block.rows.widths - 1

    @property
    def is_leading(self) -> Array:
        """All rows but the second of each pair of opposites."""
        return (self.opposite == NO_ROW) | (self.opposite > np.arange(len(self.opposite)))

    def inequalities(self) -> Inequalities:
        """The leading rows, where a negated literal is 1 - x."""
        block, n = self.block.select(self.is_leading), len(self.variables)
        rows = block.rows
        places, place_of = _renumbered(rows.row_of_literal * n + np.abs(rows.literals) - 1)
        values = np.bincount(place_of, np.sign(rows.literals), len(places)).astype(np.int64)
        places, values = places[values != 0], values[values != 0]
        return Inequalities(
            starts=np.searchsorted(places, np.arange(len(rows) + 1) * n),
            columns=places % max(n, 1),
            values=values,
            bounds=block.bounds - rows.count(rows.literals < 0),
            is_equation=self.opposite[self.is_leading] != NO_ROW,
            unknowns=n,
        )

    def weights_by_row(self, weights: Array) -> Array:
        """From weights on the inequalities. A negative one belongs to the opposite row."""
        by_row, leading = np.zeros(len(self.source), np.int64), np.flatnonzero(self.is_leading)
        by_row[np.where(weights < 0, self.opposite[leading], leading)] = np.abs(weights)
        return by_row


def worth_counting(open_rows: OpenRows) -> list[Array]:
    """Masks of the rows to solve for, in turn. There are none if counting looks hopeless.

    This is a cheap guess at the linear program. Each group divides its bound evenly among its
    literals, and a literal's *share*, the most that it can be true, is the least that it gets. A
    row's *spare* is what is left of its bound if the negations of its literals take their whole
    shares. Counting needs a row with a negative spare, or rows with none on most of the variables.
    Where many rows have some to spare, the first try is without them.
    """
    rows, bounds, is_group = open_rows.block.rows, open_rows.block.bounds, open_rows.is_group
    literals, widths = rows.literals, rows.widths
    row_of, size = rows.row_of_literal, 2 * len(open_rows.variables) + 1
    share = np.ones(size)  # by literal: a negative one counts from the end
    sharing = (is_group | (widths == 1))[row_of]
    np.minimum.at(share, literals[sharing], (bounds / np.maximum(widths, 1))[row_of[sharing]])
    is_pair = (widths == 2) & ~is_group
    first, second = rows.select(is_pair).table(2).T
    own_share = share.copy()
    for literal, other in ((first, second), (second, first)):  # the literal implies -other
        np.minimum.at(share, literal, np.minimum(own_share[-other], 0.5))

    def room(shares: Array) -> Array:
        return bounds - np.bincount(row_of, 1 - shares[-literals], len(rows))

    # The loop above cut the shares in binary clauses to a half at most. By those shares no binary
    # clause would have anything to spare, so these clauses are judged by the shares from before.
    spare = np.where(is_pair, room(own_share), room(share))
    is_tight = (spare < TOLERANCE) & (open_rows.opposite == NO_ROW) & (widths > 1)
    is_overloaded = (spare < -TOLERANCE) & (widths != 1)
    # Tight rows alone promise only equations, which help if they reach most of the variables.
    reach = len(distinct(np.abs(literals[is_tight[row_of]])))
    if not is_overloaded.any() and 2 * reach <= len(open_rows.variables):
        return []
    takes_part = np.zeros(size, bool)
    takes_part[np.abs(literals[(is_group | (~is_pair & (spare < 1)))[row_of]])] = True
    takes_part[np.abs(literals[share[literals] < 0.5])] = True
    near = rows.count(~takes_part[np.abs(literals)]) == 0
    core = near & (is_group | (open_rows.opposite != NO_ROW) | (widths == 1) | (spare < TOLERANCE))
    return [core, near] if widths[core].sum() < _SMALL_CORE * widths[near].sum() else [near]


def _renumbered(values: Array) -> tuple[Array, Array]:
    """The distinct values in order, and each value's place among them."""
    if len(values) and values.max() <= len(values):  # a mask is quicker than sorting
        occurs = np.bincount(values) > 0
        return np.flatnonzero(occurs), (occurs.cumsum() - 1)[values]
    ordered = distinct(values)
    return ordered, np.searchsorted(ordered, values)
