"""Find the XORs that plain CNF spells out: 2^(k-1) clauses on k variables, all of one parity."""

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.rows import Rows

_WIDEST = 8  # 128 clauses; encoders cut wider XORs into pieces


def find_xors(clauses: Rows) -> tuple[Rows, Array]:
    """Rows with an odd number of true literals, and a mask of the clauses that they stand for.

    A unit clause is an XOR of width 1, and an equivalence is one of width 2. A row may repeat a
    variable, as a graph's loop does in a Tseitin formula.
    """
    widths = clauses.widths
    xors, covered = Rows.of([]), np.zeros(len(clauses), bool)
    for width in range(1, _WIDEST + 1):
        numbers, needed = np.flatnonzero(widths == width), 2 ** (width - 1)
        if len(numbers) < needed:
            continue
        starts = clauses.starts[numbers]
        likely = _is_frequent(_keys(clauses.literals, starts, width), needed)
        if likely.any():
            found, members = _complete(clauses.literals[starts[likely, None] + np.arange(width)])
            xors += Rows.from_table(found)
            covered[numbers[likely][members]] = True
    return xors, covered


def scrambled(numbers: Array) -> Array:
    """A hash of each number, whose sum over a set is a hash of the set."""
    mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    return mixed * np.uint64(0xBF58476D1CE4E5B9)


def _keys(literals: Array, starts: Array, width: int) -> Array:
    """Equal for clauses with the same variables and the same parity of negations."""
    keys, odd = np.zeros(len(starts), np.uint64), np.zeros(len(starts), bool)
    for place in range(width):
        column = literals[starts + place]
        keys += scrambled(np.abs(column))
        odd ^= column < 0
    return keys + odd


def _is_frequent(keys: Array, times: int) -> Array:
    ordered = np.sort(keys)
    ends = ordered[times - 1 :]
    frequent = ends[ends == ordered[: len(ends)]]
    if not len(frequent):
        return np.zeros(len(keys), bool)
    return frequent[np.searchsorted(frequent[:-1], keys)] == keys


def _complete(table: Array) -> tuple[Array, Array]:
    """One clause of each complete XOR, which read as an XOR is that XOR, and all their rows."""
    width = table.shape[1]
    table = np.take_along_axis(table, np.abs(table).argsort(axis=1), axis=1)
    signs = (table < 0) @ (1 << np.arange(width))
    kinds = np.column_stack([np.abs(table), (table < 0).sum(axis=1) % 2])
    order = np.lexsort([signs, *kinds.T])
    table, signs, kinds = table[order], signs[order], kinds[order]
    opens = np.append(True, (kinds[1:] != kinds[:-1]).any(axis=1))
    group = opens.cumsum() - 1
    is_new = opens | np.append(True, signs[1:] != signs[:-1])
    is_new &= (table[:, 1:] != -table[:, :-1]).all(axis=1)  # a tautology rules nothing out
    variables = kinds[opens, :width]
    needed = 2 ** np.count_nonzero(np.diff(variables, axis=1), axis=1)
    complete = np.bincount(group[is_new], minlength=len(variables)) == needed
    if width % 2 == 0:  # if all variables cancel, half of the choices prove nothing
        complete &= (variables[:, ::2] != variables[:, 1::2]).any(axis=1)
    return table[opens][complete], order[complete[group]]
