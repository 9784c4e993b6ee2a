"""Random formulas for the fuzz, small enough for brute force before they are encoded."""

from itertools import combinations, product

import numpy as np
from numpy.random import Generator
from pysat.card import CardEnc, EncType

from satl0 import Formula
from satl0.generate.ksat import ksat
from satl0.generate.one_in_three import one_in_three
from satl0.reduction.cnf import to_cnf

_ANY_BOUND = [
    EncType.seqcounter,
    EncType.sortnetwrk,
    EncType.cardnetwrk,
    EncType.totalizer,
    EncType.mtotalizer,
    EncType.kmtotalizer,
]
_BOUND_OF_ONE = [*_ANY_BOUND, EncType.bitwise, EncType.ladder]
_MOST_VARIABLES = 12


def any_formula(rng: Generator) -> Formula:
    makers = [_ksat, _untidy, _one_in_three, _untidy_of_all_kinds, _pigeons, _tseitin, _tight]
    makers += [_cover, _untidy_cover]
    return makers[rng.integers(len(makers))](rng, int(rng.integers(4, _MOST_VARIABLES + 1)))


def any_spelling(rng: Generator, formula: Formula) -> Formula:
    """A formula whose models, cut down to the variables of this one, are this one's."""
    match rng.integers(4):
        case 0:
            return formula
        case 1:
            return to_cnf(formula)
        case way:
            return _spelt_out(rng, formula, through_pysat=way == 3)


def _spelt_out(rng: Generator, formula: Formula, through_pysat: bool) -> Formula:
    clauses, highest = [*formula.clauses, *formula.exactly_one], formula.variables
    for row, bound in [*formula.at_most, *((row, 1) for row in formula.exactly_one)]:
        if through_pysat and 0 < bound < len(row):
            encoding = int(rng.choice(_BOUND_OF_ONE if bound == 1 else _ANY_BOUND))
            encoded = CardEnc.atmost(row, bound, top_id=highest, encoding=encoding)
            clauses += encoded.clauses
            highest = max(highest, encoded.nv)
        else:
            clauses += combinations([-literal for literal in row], max(bound + 1, 0))
    for row in formula.xor:
        even = (signs for signs in product((1, -1), repeat=len(row)) if signs.count(-1) % 2 == 0)
        clauses += ([sign * x for sign, x in zip(signs, row, strict=True)] for signs in even)
    for row, colours in formula.coloured:
        pairs = combinations(zip(row, colours, strict=True), 2)
        clauses += ([-x, -y] for (x, first), (y, second) in pairs if not first or first != second)
    return Formula([clauses[i] for i in rng.permutation(len(clauses))], variables=highest)


def _untidy_rows(rng: Generator, n: int, most: int) -> list[np.ndarray]:
    """With empty rows, units, repeats and tautologies."""
    widths = rng.choice(7, rng.integers(most + 1), p=[0.01, 0.09, 0.25, 0.35, 0.1, 0.1, 0.1])
    return [rng.integers(1, n + 1, width) * rng.choice([-1, 1], width) for width in widths]


def _literals(rng: Generator, n: int) -> np.ndarray:
    """Each variable once, in any order and with any sign."""
    return (rng.permutation(n) + 1) * rng.choice([-1, 1], n)


def _ksat(rng: Generator, n: int) -> Formula:
    return ksat(rng, n, rng.uniform(1, 7), int(rng.integers(2, 5)))


def _untidy(rng: Generator, n: int) -> Formula:
    return Formula(_untidy_rows(rng, n, 10), _untidy_rows(rng, n, 5), n)


def _one_in_three(rng: Generator, n: int) -> Formula:
    formula = one_in_three(rng, n, rng.uniform(0.3, 1.5), *(rng.random(3) < 0.5))
    return formula.with_clauses(_untidy_rows(rng, n, 4) if rng.random() < 0.5 else [])


def _untidy_of_all_kinds(rng: Generator, n: int) -> Formula:
    rows = _untidy_rows(rng, n, 4)
    at_most = [(row, -1 if rng.random() < 0.02 else rng.integers(len(row) + 1)) for row in rows]
    clauses, exactly_one, xor = (_untidy_rows(rng, n, most) for most in (5, 2, 6))
    return Formula(clauses, exactly_one, n, at_most=at_most, xor=xor)


def _cover(rng: Generator, n: int) -> Formula:
    """As a DLX file gives it: each variable is an option, with primary and secondary items."""
    owner = rng.integers(rng.integers(2, n // 2 + 1), size=n)

    def item(share: float) -> np.ndarray:
        return np.flatnonzero(rng.random(n) < share) + 1

    primary = [np.union1d(np.flatnonzero(owner == i) + 1, item(0.1)) for i in np.unique(owner)]
    at_most = [(item(0.3), 1) for _ in range(rng.integers(4))]
    rows = [item(0.5) for _ in range(rng.integers(4))]
    coloured = [(row, rng.integers(3, size=len(row))) for row in rows]
    return Formula([], primary, n, at_most=at_most, coloured=coloured)


def _untidy_cover(rng: Generator, n: int) -> Formula:
    """Items of signed literals, with clauses beside them, and now and then an XOR."""
    clauses, exactly_one, rows = (_untidy_rows(rng, n, most) for most in (6, 3, 4))
    at_most = [(row, 1) for row in _untidy_rows(rng, n, 2)]
    coloured = [(row, rng.integers(3, size=len(row))) for row in rows]
    xor = _untidy_rows(rng, n, 4) if rng.random() < 0.3 else []
    return Formula(clauses, exactly_one, n, at_most=at_most, xor=xor, coloured=coloured)


def _pigeons(rng: Generator, _: int) -> Formula:
    """Each pigeon needs a hole, and the holes have about enough room."""
    pigeons, holes = [(3, 2), (3, 3), (4, 3), (5, 2), (6, 2), (3, 4)][rng.integers(6)]
    places = _literals(rng, pigeons * holes).reshape(pigeons, holes)
    room = [(hole, max(1, pigeons // holes - (rng.random() < 0.2))) for hole in places.T]
    if rng.random() < 0.3:
        return Formula(exactly_one=places, at_most=room)
    return Formula(places[: pigeons - (rng.random() < 0.2)], at_most=room)


def _tseitin(rng: Generator, n: int) -> Formula:
    """Each variable is an edge between two XORs. Some have clauses on top."""
    nodes, edges = n // 2 + 1, _literals(rng, n)
    ends = np.array([rng.choice(nodes, 2, replace=False) for _ in edges])
    rows = [edges[(ends == node).any(axis=1)] for node in np.unique(ends)]
    xor = [row * rng.choice([-1, 1], len(row)) for row in rows]
    return Formula(_untidy_rows(rng, n, 8) if rng.random() < 0.5 else [], variables=n, xor=xor)


def _tight(rng: Generator, n: int) -> Formula:
    """Three groups need about as many true literals as three others allow."""
    literals = _literals(rng, n)
    value = dict(zip(literals, rng.random(n) < 0.5, strict=True))
    allowing = np.array_split(literals, 3)
    needing = np.array_split(rng.permutation(literals), 3)
    at_most = [(group, sum(value[x] for x in group)) for group in allowing]
    at_most += [(-group, sum(not value[x] for x in group)) for group in needing]
    row, bound = at_most.pop()
    at_most.append((row, bound + rng.integers(-1, 2)))
    return Formula(_untidy_rows(rng, n, 3), at_most=at_most, xor=_untidy_rows(rng, n, 1))
