"""Encode every kind of constraint as plain clauses."""

from collections.abc import Iterator
from itertools import chain, product

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.at_most_clauses import at_most_clauses
from satl0.reduction.colours import without_colours
from satl0.reduction.encoding import FreshVariables, clause_table
from satl0.runtime.deadline import NEVER, Deadline

_WIDEST_PAIRWISE = 12  # 66 pairs against a counter's 32 clauses, but solvers do better with pairs
_WIDEST_DIRECT_XOR = 5  # 16 clauses; each literal more doubles them
_XOR_PIECE = 3  # literals that one fresh variable replaces, for 8 clauses


def to_cnf(formula: Formula, deadline: Deadline = NEVER) -> Formula:
    """The source's variables keep their numbers, and the fresh ones follow them.

    The models are the source's, but each may have several extensions to the fresh variables.
    """
    formula = without_colours(formula)
    clauses, exactly_one, _, xor = formula.only(
        Kind.CLAUSE, Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.XOR
    )
    if formula.is_cnf:
        return formula
    fresh = FreshVariables(formula.variables)
    tables = [np.empty((0, 0), np.int32)]
    bounded = at_most_clauses(formula.block(Kind.AT_MOST), fresh)
    for table in chain(_no_two(exactly_one, fresh), bounded, _odd(xor, fresh)):
        deadline.check()
        tables.append(table)
    encoded = Rows.from_widths(
        np.concatenate([table.ravel() for table in tables]),
        np.concatenate([np.full(len(table), table.shape[1]) for table in tables]),
    )
    block = Block(Kind.CLAUSE, clauses + exactly_one + encoded)
    return Formula.of_blocks([block], fresh.highest, shown=formula.shown)


def _tables(rows: Rows) -> Iterator[Array]:
    return map(rows.table, distinct(rows.widths).tolist())


def _no_two(rows: Rows, fresh: FreshVariables) -> Iterator[Array]:
    """Pairwise for narrow rows; a sequential counter for wide ones."""
    for table in _tables(rows):
        if (width := table.shape[1]) <= _WIDEST_PAIRWISE:
            first, second = np.triu_indices(width, 1)
            yield clause_table(-table[:, first], -table[:, second])
        else:
            # seen[:, i] is true once one of the first i + 1 literals is
            seen = fresh.take(len(table), width - 1)
            yield clause_table(-table[:, :-1], seen)
            yield clause_table(-seen[:, :-1], seen[:, 1:])
            yield clause_table(-seen, -table[:, 1:])


def _odd(rows: Rows, fresh: FreshVariables) -> Iterator[Array]:
    """A long row is cut into pieces, and goes on with a fresh variable for the parity of each."""
    for table in _tables(rows):
        while table.shape[1] > _WIDEST_DIRECT_XOR:
            parities = fresh.take(len(table), table.shape[1] // _XOR_PIECE)
            cut = parities.shape[1] * _XOR_PIECE
            pieces = table[:, :cut].reshape(-1, _XOR_PIECE)
            yield _directly_odd(np.column_stack([pieces, -parities.ravel()]))
            table = np.hstack([parities, table[:, cut:]])
        yield _directly_odd(table)


def _directly_odd(table: Array) -> Array:
    """A clause against each way to make an even number of a row's literals true."""
    width = table.shape[1]
    even = [signs for signs in product((1, -1), repeat=width) if signs.count(-1) % 2 == 0]
    return (table[:, None] * np.array(even, np.int32)).reshape(len(table) * len(even), width)
