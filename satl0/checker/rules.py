"""The rules of a certificate, each a function that says whether a step's constraint can't be met.

A formula's other constraints can't spoil a refutation, so a rule looks only at those it names.
"""

from collections import Counter
from collections.abc import Callable
from itertools import chain, combinations
from typing import Any

from satl0.base.stored_fields import items, require
from satl0.formula.formula import Formula

# These keep a check quick. Elimination writes numbers below 2^20.
MOST_BITS = 64
_MOST_UNKNOWNS = 20  # in one sum

Step = dict[str, Any]


class Facts:
    """The formula's rows, the literals proven so far, and the one that the step in hand assumes."""

    def __init__(self, formula: Formula) -> None:
        self.clauses = {frozenset(clause) for clause in formula.clauses}
        self.proven: set[int] = set()
        self.assumed = 0
        self._exactly_one = {tuple(sorted(row)) for row in formula.exactly_one}
        self._spelt_out: set[frozenset[int]] = set()

    def is_true(self, literal: int) -> bool:
        return literal == self.assumed or literal in self.proven

    def has_exactly_one(self, row: list[int]) -> bool:
        """Stated as such, or as a clause with a binary clause against each pair."""
        if tuple(sorted(row)) in self._exactly_one:
            return True
        clause = frozenset(row)
        repeats = [(x, x) for x, times in Counter(row).items() if times > 1]
        # A clause's pairs are looked up once, however often the certificate names it.
        pairs = chain(repeats, () if clause in self._spelt_out else combinations(clause, 2))
        if clause in self.clauses and all(frozenset((-a, -b)) in self.clauses for a, b in pairs):
            self._spelt_out.add(clause)
            return True
        return False


def false_clause(facts: Facts, step: Step) -> bool:
    clause = literals(step["clause"])
    return frozenset(clause) in facts.clauses and all(facts.is_true(-x) for x in clause)


def broken_exactly_one(facts: Facts, step: Step) -> bool:
    row = literals(step["exactly_one"])
    broken = sum(map(facts.is_true, row)) > 1 or all(facts.is_true(-x) for x in row)
    return broken and facts.has_exactly_one(row)


def impossible_sum(facts: Facts, step: Step) -> bool:
    """Add up the equations "true literals - 1 = 0", as constant + coefficients . x."""
    modulus, constant, coefficients = integer(step["modulus"]), 0, Counter[int]()
    require(modulus > 0, "a modulus is positive")
    terms = [(integer(multiplier), literals(row)) for multiplier, row in items(step["sum"])]
    for multiplier, row in terms:
        if not facts.has_exactly_one(row):
            return False
        constant += multiplier * (sum(x < 0 for x in row) - 1)
        for x in row:
            coefficients[abs(x)] += multiplier if x > 0 else -multiplier
    unknown = []
    for variable, coefficient in coefficients.items():
        if facts.is_true(variable):
            constant += coefficient
        elif coefficient % modulus and not facts.is_true(-variable):
            unknown.append(coefficient)
    if len(unknown) > _MOST_UNKNOWNS:
        return False
    # The sum is 0 if one half of the unknowns cancels the other: 2^11 values to list, not 2^20.
    one_half = _subset_sums(constant, unknown[::2], modulus)
    return one_half.isdisjoint(_subset_sums(0, [-c for c in unknown[1::2]], modulus))


RULES: dict[str, Callable[[Facts, Step], bool]] = {
    "clause": false_clause,
    "exactly_one": broken_exactly_one,
    "sum": impossible_sum,
}


def integer(value: Any) -> int:
    if type(value) is not int:
        raise TypeError("only integers are exact")
    if value.bit_length() > MOST_BITS:
        raise OverflowError
    return value


def literals(row: Any) -> list[int]:
    return [integer(literal) for literal in items(row)]


def _subset_sums(start: int, terms: list[int], modulus: int) -> set[int]:
    sums = {start % modulus}
    for term in terms:
        sums |= {(value + term) % modulus for value in sums}
    return sums
