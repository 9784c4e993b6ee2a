"""What a certificate may rely on: the formula as it was read, and what earlier steps proved."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, filterfalse
from math import comb
from typing import Any

import numpy as np

from satl0.base.stored_fields import items
from satl0.formula.formula import Formula
from satl0.formula.limits import MAX_VARIABLES

MOST_BITS = 64  # in a certificate's numbers, which keeps a check quick
_MOST_IMPLIED_CLAUSES = 10_000  # in one constraint, beside those stated; keeps a check quick
_MEAN_IMPLIED_WIDTH = 64  # the most, in those clauses

Row = tuple[int, ...]  # literals, sorted
Parity = tuple[frozenset[int], int]  # variables, and their sum modulo 2


class Facts:
    """`proven` holds literals, and 0 once the formula is refuted.

    A formula's other constraints can't spoil a refutation, so a step looks only at those it names.
    """

    def __init__(self, formula: Formula) -> None:
        self.proven: set[int] = set()
        self._clauses, self._stated_literals = _clause_set(formula), formula.size
        # Binary clauses may be millions, and as integers they are several times quicker.
        self._pairs = set(_pair_key(*np.sort(formula.clauses.table(2)).T.astype(np.int64)).tolist())
        self._bounds: dict[Row, float] = defaultdict(lambda: float("inf"))
        self._parities = {parity_of(row, 1) for row in formula.xor}
        for literals, bound in formula.at_most:
            self.add_at_most(list(literals), bound)
        for row in formula.exactly_one:
            self.add_at_most(row, 1)
            self.add_at_most(negated(row), len(row) - 1)

    def add_at_most(self, literals: list[int], bound: int) -> None:
        row = tuple(sorted(literals))
        self._bounds[row] = min(self._bounds[row], bound)

    def add_parity(self, parity: Parity) -> None:
        self._parities.add(parity)

    def add_clause(self, literals: Iterable[int]) -> None:
        self._clauses.add(tuple(sorted(set(literals))))

    def has_clause(self, literals: list[int]) -> bool:
        row = tuple(sorted(set(literals)))
        if row in self._clauses or not self.proven.isdisjoint(row):
            return True
        if 0 < len(row) <= 2 and _pair_key(row[0], row[-1]) in self._pairs:
            return True
        return self._bounds[tuple(sorted(negated(literals)))] < len(literals)

    def has_at_most(self, literals: list[int], bound: int) -> bool:
        """Stated or derived as such, or with a clause against each `bound + 1` of its literals."""
        if min(self._bounds[tuple(sorted(literals))], len(literals)) <= bound:
            return True
        if bound < 0:
            return False
        against = sorted(negated(literals))
        if not self._could_have(len(against), bound + 1):
            return False
        all_pairs_stated = bound == 1 and self._pairs.issuperset(_pair_keys(against))
        if follows := all_pairs_stated or self._has_clauses(combinations(against, bound + 1)):
            self.add_at_most(literals, bound)  # so that naming it again costs nothing
        return follows

    def has_exactly(self, literals: list[int], count: int) -> bool:
        false = len(literals) - count
        return self.has_at_most(literals, count) and self.has_at_most(negated(literals), false)

    def has_xor(self, literals: list[int]) -> bool:
        """An odd number is true: stated or derived, or with a clause against each even choice."""
        variables, odd = parity = parity_of(literals, 1)
        if parity in self._parities:
            return True
        cancelled = set(map(abs, literals)) - variables
        if len(variables) + len(cancelled) > self._most_clauses.bit_length():
            return False  # there are too few clauses to spell it out
        # All clauses on these variables, sorted, by whether they have an odd number of negations.
        even_clauses: list[Row] = [()]
        odd_clauses: list[Row] = []
        for v in sorted(variables):
            even_clauses, odd_clauses = (
                [(*c, v) for c in even_clauses] + [(-v, *c) for c in odd_clauses],
                [(*c, v) for c in odd_clauses] + [(-v, *c) for c in even_clauses],
            )
        # A clause rules out the choice in which just its negated variables are true.
        against = even_clauses if odd else odd_clauses
        for v in cancelled:  # whatever its value
            against = [(*c, x) for c in against for x in (v, -v)]
        if follows := self._has_clauses(against):
            self.add_parity(parity)
        return follows

    @property
    def _most_clauses(self) -> int:
        return len(self._clauses) + len(self._pairs) + _MOST_IMPLIED_CLAUSES

    def _could_have(self, literals: int, width: int) -> bool:
        """Whether there are enough clauses, and long enough, for every choice of `width` of these
        literals."""
        if min(width, literals - width) > self._most_clauses.bit_length():
            return False  # the number of choices would be slow even to work out
        choices = comb(literals, width)
        most_literals = literals + self._stated_literals + _MEAN_IMPLIED_WIDTH * self._most_clauses
        return choices <= self._most_clauses and choices * width <= most_literals

    def _has_clauses(self, rows: Iterable[Row]) -> bool:
        unstated = filterfalse(self._clauses.__contains__, rows)
        return all(self.has_clause(list(row)) for row in unstated)


def _pair_key(lower: Any, higher: Any) -> Any:
    """One integer for two literals, or for two arrays of them."""
    return (lower << 32) + higher


def _pair_keys(ordered: list[int]) -> list[int]:
    literals = np.array(ordered, np.int64)
    lower, higher = np.triu_indices(len(literals), 1)
    return _pair_key(literals[lower], literals[higher]).tolist()


def _clause_set(formula: Formula) -> set[Row]:
    """All but the binary clauses, without their repeated literals."""
    clauses: set[Row] = set()
    for width in set(np.flatnonzero(np.bincount(formula.clauses.widths)).tolist()) - {2}:
        table = np.sort(formula.clauses.table(width))
        repeats = (np.diff(table) == 0).any(axis=1)
        clauses.update(zip(*table[~repeats].T.tolist(), strict=True) if width else [()])
        clauses.update(tuple(sorted(set(row))) for row in table[repeats].tolist())
    return clauses


def negated(literals: list[int]) -> list[int]:
    return [-literal for literal in literals]


def parity_of(literals: Iterable[int], true: int) -> Parity:
    """The equation modulo 2 that holds if `true` of the literals are true."""
    variables: set[int] = set()
    for literal in literals:
        variables ^= {abs(literal)}
        true += literal < 0  # a negated literal is 1 + x
    return frozenset(variables), true % 2


def integer(value: Any) -> int:
    if type(value) is not int:
        raise TypeError("only integers are exact")
    if value.bit_length() > MOST_BITS:
        raise OverflowError
    return value


def literals_in(row: Any) -> list[int]:
    literals = [integer(literal) for literal in items(row)]
    if not all(0 < abs(literal) <= MAX_VARIABLES for literal in literals):
        raise ValueError("this is no literal")  # and might share its key with a true pair
    return literals
