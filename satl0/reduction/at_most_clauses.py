"""Clauses for at-most constraints of one width and bound, by whichever encoding is smallest.

Each encoding yields tables of clauses, a clause to a row. In each, unit propagation makes the other
literals false once the bound is reached.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb, log2

import numpy as np

from satl0.base.arrays import Array
from satl0.reduction.encoding import FreshVariables, clause_table

_MOST_DIRECT_CLAUSES = 70  # at most 1 of 12, or 3 of 8; solvers do better with no fresh variables


def at_most_clauses(table: Array, bound: int, fresh: FreshVariables) -> Iterator[Array]:
    """At most `bound` true literals in each row of the table."""
    width = table.shape[1]
    if bound >= width:
        return
    if bound < 0:
        yield table[:, :0]
    elif bound in (0, width - 1) or _has_few_subsets(width, bound + 1):
        subsets = np.array(list(combinations(range(width), bound + 1)))
        yield -table[:, subsets].reshape(-1, bound + 1)
    elif 2 * bound * (width - bound) <= 0.75 * width * log2(width) ** 2:  # their clauses, roughly
        yield from _counter(table, bound, fresh)
    else:
        yield from _sorter(table, bound, fresh)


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
