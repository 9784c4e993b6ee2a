"""Guess which constraints of a formula say "this vertex has one of these colours".

The guess rests on a literal's *lean*: how many more clauses of two literals hold its negation than
hold the literal itself. A colour's literal leans by one for each neighbour of its vertex. The
auxiliary variables of an at-most-one encoding, and those of random clauses, hardly lean at all.

An array with an entry for each literal is indexed by the literal, so negative ones wrap round.
"""

from collections.abc import Iterator

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.structure import subsets

# Among random overlaps each round settles a share of the rows, and a few rounds settle all. This
# limit is for chains of overlapping rows, where each round would settle only the two ends.
_ROUNDS = 32
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Fibonacci hashing


def pairs_and_others(formula: Formula) -> tuple[Array, Rows]:
    """A table of the clauses of two literals; and the other clauses and the exactly-one rows.

    Quicker than `Rows.table` and `Rows.select`, since it lists the places of only the few others.
    """
    literals, starts = formula.clauses.literals, formula.clauses.starts
    others = np.flatnonzero(formula.clauses.widths != 2)
    widths = starts[others + 1] - starts[others]
    places = subsets.ranges(starts[others], widths)
    is_in_pair = np.ones(len(literals), bool)
    is_in_pair[places] = False
    pairs, rows = literals[is_in_pair].reshape(-1, 2), Rows.from_widths(literals[places], widths)
    if padded := _padded_pairs(rows):
        pairs = np.concatenate([pairs, np.array(padded, pairs.dtype)])
    return pairs, rows + formula.exactly_one


def _padded_pairs(rows: Rows) -> list[list[int]]:
    """Longer clauses that only repeat two literals, or one, as the checker reads them."""
    longer = np.flatnonzero(rows.widths > 2)
    first_three = np.sort(rows.literals[rows.starts[longer, None] + np.arange(3)])
    repeating = longer[(np.diff(first_three) == 0).any(axis=1)].tolist()
    different = (sorted(set(rows[number])) for number in repeating)
    return [[row[0], row[-1]] for row in different if len(row) <= 2]


def likely_vertices(pairs: Array, others: Rows, formula: Formula) -> Iterator[Array]:
    """Tables of rows, each of one width and with no variable twice. The likeliest comes first.

    The literals of a table have at least half of all the positive lean, which rules out most
    formulas after one count. `pairs` and `others` are the formula's, from `pairs_and_others`.
    """
    variables = formula.variables
    occurrences = occurrences_in(pairs, variables)
    lean = _lean(occurrences)
    positive_lean = np.maximum(lean, 0)
    needed = positive_lean.sum() / 2

    def lean_among(rows: Array) -> int:
        is_present = np.zeros(len(lean), bool)
        is_present[rows] = True
        return int(positive_lean @ is_present)

    tables = [others.table(width) for width in _likely_widths(others, lean, needed)]
    if positive_lean @ (occurrences > 0) >= needed or (others.widths == 2).any():
        twos = np.concatenate([pairs, others.table(2)])
        # Circuits have many clauses with one literal that leans, but a vertex's lean alike.
        if 2 * np.minimum(*positive_lean.take(twos).T).sum() >= needed:
            tables.append(twos)
    shares = [lean_among(_rows_without_negative_lean(table, lean)) for table in tables]
    for share, table in sorted(zip(shares, tables, strict=True), key=lambda entry: -entry[0]):
        if share < needed:
            break
        rows = _distinct_rows(table)
        if occurrences_in(np.abs(rows), variables).max() > 1:
            rows = _disjoint(rows, _lean_to_choose_by(rows, pairs, lean, formula))
        if len(rows) > 1 and lean_among(rows) >= needed:
            yield rows[np.argsort(np.abs(rows[:, 0]))]


def occurrences_in(rows: Array, variables: int) -> Array:
    """For each literal, how often the table has it."""
    counts = np.zeros(2 * variables + 1, np.int64)
    np.add.at(counts, rows.ravel(), 1)
    return counts


def _lean(occurrences: Array) -> Array:
    return np.append(0, occurrences[:0:-1]) - occurrences


def _likely_widths(others: Rows, lean: Array, needed: float) -> list[int]:
    """Those above two whose rows might have the lean that is needed, by a cheap upper bound."""
    widths = others.widths
    firsts, widths = others.starts[:-1][widths > 0], widths[widths > 0]
    leans = lean.take(others.literals)
    totals = np.add.reduceat(leans, firsts) * (np.minimum.reduceat(leans, firsts) >= 0)
    is_likely = (np.bincount(widths, totals) >= needed) & (np.bincount(widths) > 1)
    return (np.flatnonzero(is_likely[3:]) + 3).tolist()


def _rows_without_negative_lean(table: Array, lean: Array) -> Array:
    return table[_each_row(np.logical_and, (lean >= 0).take(table))]


def _lean_to_choose_by(rows: Array, pairs: Array, lean: Array, formula: Formula) -> Array:
    """Among rows of two or three literals, the clauses of edges and of at-most-one encodings can be
    mistaken for vertices. Repeated clauses could add to their lean, so each counts once there."""
    if rows.shape[1] > 3:
        return lean
    if rows.shape[1] == 3:
        return _lean(occurrences_in(_distinct_rows(pairs), formula.variables))
    # An exactly-one constraint of two literals says as much as both of their clauses.
    at_most_one = -formula.exactly_one.table(2)
    return _lean(occurrences_in(np.concatenate([rows, at_most_one]), formula.variables))


def _each_row(operation: np.ufunc, table: Array) -> Array:
    """NumPy reduces many short rows slowly, but a few long ones quickly."""
    return operation.reduce(np.ascontiguousarray(table.T))


def _distinct_rows(table: Array) -> Array:
    """Each row once, in the order of its variables, and none that has a variable twice.

    The rows come in the order of a hash. Two that collide would lose a vertex, and nothing worse.
    """
    codes = np.sort(subsets.codes(table))
    codes = codes[_each_row(np.logical_and, np.diff(codes >> 1) > 0)]
    hashes = np.zeros(len(codes), np.uint64)
    for column in codes.T.astype(np.uint64):
        hashes = (hashes + column) * _SCRAMBLER
        hashes ^= hashes >> np.uint64(32)
    order = np.argsort(hashes)
    is_new = np.ones(len(codes), bool)
    is_new[1:] = np.diff(hashes[order]) != 0
    codes = codes.take(order[is_new], axis=0)
    return np.where(codes & 1, -(codes >> 1), codes >> 1)


def _disjoint(rows: Array, lean: Array) -> Array:
    """Rows that share no variable.

    An extra clause over colours has all its literals in vertices too, so a row with a literal of
    its own is a vertex. Each round takes such rows, and drops what overlaps them, which leaves
    more rows with a literal of their own. In a Latin square no row has one, and none is taken.
    """
    variables, chosen = len(lean) // 2, [rows[:0]]
    for _ in range(_ROUNDS):
        if not len(rows):
            break
        contenders = rows[~_is_outclassed(rows, lean)]
        own = _each_row(np.add, (occurrences_in(contenders, variables) == 1).take(contenders))
        if not own.any():
            break
        ready, own = contenders[own > 0], own[own > 0]
        leans = lean.take(ready)
        least, total = _each_row(np.minimum, leans), _each_row(np.add, leans)
        rank = np.lexsort((total, own, np.sign(least))).argsort()
        chosen.append(ready[_best_of_rivals(ready, rank, variables) == rank])
        is_free = np.ones(len(lean), bool)
        is_free[chosen[-1]] = is_free[-chosen[-1]] = False
        rows = rows[_each_row(np.logical_and, is_free.take(rows))]
    return np.concatenate(chosen)


def _is_outclassed(rows: Array, lean: Array) -> Array:
    """Whether a row overlaps one whose least lean is more than twice its own. It then has a negated
    colour or an auxiliary variable, which may well be its own, or it mixes vertices."""
    least = _each_row(np.minimum, lean.take(rows))
    return _best_of_rivals(rows, least, len(lean) // 2) > np.maximum(least, 2 * least)


def _best_of_rivals(rows: Array, scores: Array, variables: int) -> Array:
    """For each row, the highest score of those that share a variable with it, itself included."""
    row_variables, best = np.abs(rows), np.full(variables + 1, scores.min(initial=0))
    np.maximum.at(best, row_variables.ravel(), np.repeat(scores, rows.shape[1]))
    return _each_row(np.maximum, best.take(row_variables))
