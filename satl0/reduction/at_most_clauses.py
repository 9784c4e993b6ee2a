"""Clauses for at-most constraints. Each encoding yields tables of clauses, a clause to a row.

Solvers do best where unit propagation makes the other literals false once the bound is reached, so
a row gets the smallest encoding that does this. On very wide rows that takes hundreds of clauses
for each literal. Those get binary adders, which propagate less but keep the size linear.
"""

from collections.abc import Iterator
from itertools import combinations, product
from math import comb
from typing import Any

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.formula.blocks import Block
from satl0.reduction.encoding import FreshVariables, clause_table, ways_to_exceed

# A row gets a clause for each set of bound + 1 literals if that takes no more than this, as for at
# most 1 of 12, or 3 of 8. Solvers do better with no fresh variables.
_MOST_DIRECT_CLAUSES = 70
_CLAUSES_IN_AN_ADDER = 14  # a sum takes about one adder for each literal
# The most clauses that a formula's counters and sorters may take beyond what adders would. A solver
# loads so many in a second or two.
_MOST_CLAUSES_BEYOND_ADDERS = 2_000_000


def at_most_clauses(block: Block, fresh: FreshVariables) -> Iterator[Array]:
    """Rows of one width and bound are encoded together, as a table."""
    tables = []
    for width in distinct(block.rows.widths).tolist():
        table, bounds = block.rows.table(width), block.bounds[block.rows.widths == width]
        tables += [(table[bounds == bound], bound) for bound in distinct(bounds).tolist()]
    for (table, bound), is_affordable in zip(tables, _affordable(tables), strict=True):
        width = table.shape[1]
        if bound >= width:
            continue
        if bound < 0:
            yield table[:, :0]
        elif bound in (0, width - 1) or _has_few_subsets(width, bound + 1):
            subsets = np.array(list(combinations(range(width), bound + 1)))
            yield -table[:, subsets].reshape(-1, bound + 1)
        elif not is_affordable:
            yield from _adders(table, bound, fresh)
        elif _counter_clauses(width, bound) <= _sorter_clauses(width):
            yield from _counter(table, bound, fresh)
        else:
            yield from _sorter(table, bound, fresh)


def _affordable(tables: list[tuple[Array, int]]) -> Array:
    """Which tables may have a counter or a sorter. Those that need the fewest clauses for each
    literal are served first."""
    rows, widths, bounds = np.reshape([(*table.shape, k) for table, k in tables], (-1, 3)).T
    clauses = np.minimum(_counter_clauses(widths, bounds), _sorter_clauses(widths))
    beyond_adders = np.maximum(clauses - _CLAUSES_IN_AN_ADDER * widths, 0)
    order = np.argsort(beyond_adders / np.maximum(widths, 1), kind="stable")
    is_affordable = np.empty(len(tables), bool)
    is_affordable[order] = (rows * beyond_adders)[order].cumsum() <= _MOST_CLAUSES_BEYOND_ADDERS
    return is_affordable


def _counter_clauses(width: Any, bound: Any) -> Any:
    """Roughly, for one row or for arrays of them."""
    return 2 * bound * (width - bound)


def _sorter_clauses(width: Any) -> Any:
    return 0.75 * width * np.log2(np.maximum(width, 1)) ** 2


def _has_few_subsets(width: int, size: int) -> bool:
    return width <= _MOST_DIRECT_CLAUSES and comb(width, size) <= _MOST_DIRECT_CLAUSES


def _counter(table: Array, bound: int, fresh: FreshVariables) -> Iterator[Array]:
    """A sequential counter (Sinz 2005), with only the counts that can still pass the bound."""
    spare = table.shape[1] - bound
    # seen[:, i, j] is true once more than i of the first i + j + 1 literals are
    seen = fresh.take(len(table), bound, spare)
    latest = table[:, np.arange(bound + 1)[:, None] + np.arange(spare)]
    yield clause_table(-seen[:, :, :-1], seen[:, :, 1:])
    yield clause_table(-latest[:, 0], seen[:, 0])
    yield clause_table(-latest[:, 1:-1], -seen[:, :-1], seen[:, 1:])
    yield clause_table(-latest[:, -1], -seen[:, -1])


def _sorter(table: Array, bound: int, fresh: FreshVariables) -> Iterator[Array]:
    """A network sorts the true literals to the front, and the place after the bound is false."""
    needed = np.arange(table.shape[1]) == bound
    layers = []  # backwards, with only the outputs on which that place depends
    for front, back in reversed(list(_comparisons(table.shape[1]))):
        layers.append((front, back, needed[front], needed[back]))
        needed[front] = needed[back] = needed[front] | needed[back]
    wires = table.copy()
    for front, back, needs_either, needs_both in reversed(layers):
        first, second = wires[:, front], wires[:, back]
        either = fresh.take(len(table), int(needs_either.sum()))
        both = fresh.take(len(table), int(needs_both.sum()))
        yield clause_table(-first[:, needs_either], either)
        yield clause_table(-second[:, needs_either], either)
        yield clause_table(-first[:, needs_both], -second[:, needs_both], both)
        wires[:, front[needs_either]], wires[:, back[needs_both]] = either, both
    yield clause_table(-wires[:, bound])


def _comparisons(width: int) -> Iterator[tuple[Array, Array]]:
    """The layers of Batcher's merge exchange: the places in front, and their partners behind."""
    powers = [1 << exponent for exponent in reversed(range((width - 1).bit_length()))]
    for step in powers:
        passes = [(step, 0), *((power - step, step) for power in powers if power > step)]
        for distance, bit in passes:
            front = np.flatnonzero(np.arange(width - distance) & step == bit)
            yield front, front + distance


def _adders(table: Array, bound: int, fresh: FreshVariables) -> Iterator[Array]:
    """Add up the literals in binary, and compare the sum with the bound."""
    bits = []  # of the sum, lowest first
    column = table  # the literals that are worth one of the next bit
    while column.shape[1]:
        carries = [column[:, :0]]
        while (width := column.shape[1]) > 1:
            together = min(width, 3)
            added = width - width % together
            inputs = column[:, :added].reshape(-1, together)
            low, high = fresh.take(2, len(table), added // together)
            yield from _adder(inputs, low.ravel(), high.ravel())
            column = np.hstack([low, column[:, added:]])
            carries.append(high)
        bits.append(column[:, 0])
        column = np.hstack(carries)
    for bit, higher_ones in ways_to_exceed(bits, bound):
        yield -clause_table(bit, *higher_ones)


def _adder(inputs: Array, low: Array, high: Array) -> Iterator[Array]:
    """`low` + 2 `high` is the number of true literals in each row of two or three inputs."""
    for signs in product((1, -1), repeat=inputs.shape[1]):
        is_odd = signs.count(-1) % 2
        yield np.column_stack([inputs * np.array(signs, np.int32), low if is_odd else -low])
    for pair in combinations(inputs.T, 2):
        yield clause_table(-pair[0], -pair[1], high)
    for all_but_one in combinations(inputs.T, inputs.shape[1] - 1):
        yield clause_table(*all_but_one, -high)
