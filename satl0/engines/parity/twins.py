"""Twins are variables that occur in just the same clauses.

Where the clauses depend on only one function of them, such as their AND, all but one can be fixed.
XORs of such functions then become plain XORs. The fixed values are a choice, so this can find a
model but never a refutation.
"""

from collections import defaultdict

import numpy as np

from satl0.formula.rows import Rows
from satl0.structure.xors import scrambled

_MOST_TWINS = 4  # in one set: an XOR of two such sets already takes about 128 clauses


def spare_twins(clauses: Rows) -> list[int]:
    """Literals to assume. Empty unless most clauses have twins: a few would change nothing."""
    variables = np.abs(clauses.literals)
    # The marks are short enough for their sums to be exact as floats.
    marks = scrambled(np.arange(1, len(clauses) + 1)) >> np.uint64(28)
    places = np.bincount(variables, np.repeat(marks, clauses.widths))
    order = np.argsort(places)
    same = (np.diff(places[order]) == 0) & (places[order][1:] > 0)
    is_twin = np.zeros(len(places), bool)
    is_twin[order[1:][same]] = is_twin[order[:-1][same]] = True
    if 2 * np.count_nonzero(clauses.count(is_twin[variables])) <= len(clauses):
        return []

    # For each set of twins and each choice of their literals: what the clauses ask of the others.
    demands: dict[float, dict[frozenset[int], set[frozenset[int]]]] = defaultdict(dict)
    place_of = dict(zip(np.flatnonzero(is_twin).tolist(), places[is_twin].tolist(), strict=True))
    for clause in map(frozenset, clauses):
        sets = defaultdict(list)
        for literal in clause:
            if abs(literal) in place_of:
                sets[place_of[abs(literal)]].append(literal)
        for place, own in sets.items():
            if len(own) <= _MOST_TWINS:
                demands[place].setdefault(frozenset(own), set()).add(clause.difference(own))
    return [literal for demand in demands.values() for literal in _spare(demand)]


def _spare(demands: dict[frozenset[int], set[frozenset[int]]]) -> list[int]:
    """If there are just two demands, values for all twins but one that leave both within reach."""
    if len({frozenset(demand) for demand in demands.values()}) == 2:
        for false, demand in demands.items():
            for kept in false:
                if demands.get(false - {kept} | {-kept}, demand) != demand:
                    return [-literal for literal in false - {kept}]
    return []


def assumed(clauses: Rows, literals: list[int]) -> Rows:
    """The clauses that these literals leave open, without their false literals, and the units."""
    true = np.array(literals)
    left = clauses.select(clauses.count(np.isin(clauses.literals, true)) == 0)
    return left.filter(~np.isin(left.literals, -true)) + Rows.from_table(true[:, None])
