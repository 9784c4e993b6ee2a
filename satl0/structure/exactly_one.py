"""Find the exactly-one constraints that plain CNF spells out pairwise."""

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.structure.subsets import is_within, within


def find_exactly_one(formula: Formula) -> Formula:
    """An equivalent formula. A clause becomes an exactly-one constraint when binary clauses forbid
    every pair of its literals; those binary clauses go. The order of the clauses doesn't matter."""
    clauses, widths = formula.clauses, formula.clauses.widths
    binary = np.flatnonzero(widths == 2)
    if not len(binary):
        return formula
    binary_keys = pair_keys(*clauses.table(2).T)
    known = np.sort(binary_keys)

    def place(keys: Array) -> Array:
        # Looked up in order, the keys of a large, shuffled file miss the cache far less often.
        order, places = np.argsort(keys, axis=None), np.empty(keys.size, np.int64)
        places[order] = np.searchsorted(known, keys.ravel()[order])
        return np.minimum(places, len(known) - 1).reshape(keys.shape)

    found, covered = np.zeros(len(clauses), bool), np.zeros(len(known), bool)
    for width in (np.flatnonzero(np.bincount(widths)[2:]) + 2).tolist():
        if width * (width - 1) // 2 > len(known):
            break
        rows, table = np.flatnonzero(widths == width), clauses.table(width)
        # Cheap tests first, so that all pairs are listed for few rows.
        neighbours = pair_keys(-table[:, :-1], -table[:, 1:])
        likely = (known[place(neighbours)] == neighbours).all(axis=1)
        likely &= np.diff(np.sort(np.abs(table)), axis=1).all(axis=1)
        if width == 2:  # (a b) and (-a -b) each qualify through the other; take one
            likely &= table[np.arange(len(table)), np.abs(table).argmin(axis=1)] > 0
        if likely.any():
            first, second = np.triu_indices(width, 1)
            pairs = pair_keys(-table[likely][:, first], -table[likely][:, second])
            places = place(pairs)
            complete = (known[places] == pairs).all(axis=1)
            found[rows[likely][complete]] = True
            covered[places[complete]] = True
    if not found.any():
        return formula
    kept = ~found
    kept[binary[covered[place(binary_keys)]]] = False
    return formula.with_blocks(
        Block(Kind.CLAUSE, clauses.select(kept)),
        Block(Kind.EXACTLY_ONE, clauses.select(found)),
        instead_of=Kind.CLAUSE,
    )


def with_bounds_of_one_joined(formula: Formula) -> Formula:
    """An equivalent formula. "At most one" and a clause of the same literals are "exactly one"."""
    bounded, clauses = formula.block(Kind.AT_MOST), formula.block(Kind.CLAUSE)
    candidates = np.flatnonzero(bounded.bounds == 1)
    numbers = np.flatnonzero(np.isin(clauses.rows.widths, bounded.rows.widths[candidates]))
    clause_of = dict(zip(map(_sorted, clauses.rows.take(numbers)), numbers.tolist(), strict=True))
    is_joined, is_needless = np.zeros(len(bounded.rows), bool), np.zeros(len(clauses.rows), bool)
    for row, literals in zip(candidates.tolist(), bounded.rows.take(candidates), strict=True):
        if (clause := clause_of.get(_sorted(literals))) is not None:
            is_joined[row] = is_needless[clause] = True
    return formula.with_blocks(clauses.select(~is_needless), instead_of=Kind.CLAUSE).with_blocks(
        bounded.select(~is_joined),
        Block(Kind.EXACTLY_ONE, bounded.rows.select(is_joined)),
        instead_of=Kind.AT_MOST,
    )


def _sorted(literals: list[int]) -> tuple[int, ...]:
    return tuple(sorted(literals))


def without_implied_clauses(formula: Formula) -> Formula:
    """An equivalent formula on the same variables, without the clauses that hold a whole
    exactly-one constraint, or forbid a pair of its literals."""
    dense = formula.dense
    clauses, rows = dense.clauses, dense.exactly_one
    # A clause with another variable stays, or that variable might cease to occur.
    is_local = clauses.count(~np.isin(np.abs(clauses.literals), np.abs(rows.literals))) == 0
    numbers, local = np.flatnonzero(is_local), clauses.select(is_local)
    kept = np.ones(len(clauses), bool)
    kept[numbers[within(rows, local)[1]]] = False
    kept[numbers[local.widths == 2][is_within(Rows.from_table(-local.table(2)), rows)]] = False
    if kept.all():
        return formula
    return formula.with_blocks(formula.block(Kind.CLAUSE).select(kept), instead_of=Kind.CLAUSE)


def pair_keys(first: Array, second: Array) -> Array:
    """One integer for each unordered pair of literals."""
    return (np.minimum(first, second).astype(np.int64) << 32) + np.maximum(first, second)
