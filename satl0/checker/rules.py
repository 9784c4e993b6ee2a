"""The rules of a certificate. Each says whether a step follows, and adds to the facts.

docs/certificates.md states them.
"""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from satl0.base.stored_fields import items, require
from satl0.checker.cases import at_most_by_propagation, xor_by_propagation
from satl0.checker.facts import Facts, integer, literals_in, negated, parity_of

_MOST_UNKNOWNS = 20  # in one sum, which keeps a check quick

Rule = Callable[[Facts, Any], bool]
IsTrue = Callable[[int], bool]


def _proving_its_literal(is_impossible: Callable[[Facts, Any, IsTrue], bool]) -> Rule:
    """The step's `literal` holds if its negation leads to the impossible. 0 assumes nothing."""

    @wraps(is_impossible)
    def rule(facts: Facts, step: Any) -> bool:
        literal = integer(step["literal"])
        follows = is_impossible(facts, step, lambda x: x == -literal or x in facts.proven)
        if follows:
            facts.proven.add(literal)
        return follows

    return rule


@_proving_its_literal
def false_clause(facts: Facts, step: Any, is_true: IsTrue) -> bool:
    clause = literals_in(step["clause"])
    return all(is_true(-x) for x in clause) and facts.has_clause(clause)


@_proving_its_literal
def broken_exactly_one(facts: Facts, step: Any, is_true: IsTrue) -> bool:
    row = literals_in(step["exactly_one"])
    broken = sum(map(is_true, row)) > 1 or all(is_true(-x) for x in row)
    return broken and facts.has_exactly(row, 1)


@_proving_its_literal
def impossible_sum(facts: Facts, step: Any, is_true: IsTrue) -> bool:
    """Add up the equations "true literals - 1 = 0", as constant + coefficients . x."""
    modulus, constant, coefficients = integer(step["modulus"]), 0, Counter[int]()
    require(modulus > 0, "a modulus is positive")
    terms = [(integer(multiplier), literals_in(row)) for multiplier, row in items(step["sum"])]
    for multiplier, row in terms:
        if not facts.has_exactly(row, 1):
            return False
        constant += _add_row(coefficients, multiplier, row) - multiplier
    unknown = []
    for variable, coefficient in coefficients.items():
        if is_true(variable):
            constant += coefficient
        elif coefficient % modulus and not is_true(-variable):
            unknown.append(coefficient)
    if len(unknown) > _MOST_UNKNOWNS:
        return False
    # The sum is 0 if one half of the unknowns cancels the other: 2^11 values to list, not 2^20.
    one_half = _subset_sums(constant, unknown[::2], modulus)
    return one_half.isdisjoint(_subset_sums(0, [-c for c in unknown[1::2]], modulus))


def counting(facts: Facts, step: Any) -> bool:
    """Add up "true literals <= bound", and see how much room the best 0/1 values leave.

    None at all refutes. Otherwise a row that weighs more than the room is met with equality, and
    a variable that weighs more has its best value.
    """
    terms = [(integer(m), literals_in(row), integer(k)) for m, row, k in items(step["rows"])]
    room, coefficients = 0, Counter[int]()
    for multiplier, row, bound in terms:
        if multiplier < 0 or not facts.has_at_most(row, bound):
            return False
        room += multiplier * bound - _add_row(coefficients, multiplier, row)
    unknown = {}
    for variable, coefficient in coefficients.items():
        if variable in facts.proven:
            room -= coefficient
        elif -variable not in facts.proven:
            room -= min(coefficient, 0)
            unknown[variable] = coefficient
    if room < 0:
        facts.proven.add(0)
    facts.proven.update(-v if c > 0 else v for v, c in unknown.items() if abs(c) > room)
    for multiplier, row, bound in terms:
        if multiplier > room:
            facts.add_at_most(negated(row), len(row) - bound)
    return True


def parity(facts: Facts, step: Any) -> bool:
    """Add up, modulo 2, rows with an odd number of true literals and rows with an exact count."""
    literals, true = [], 0
    for row in map(literals_in, items(step.get("xors", []))):
        if not facts.has_xor(row):
            return False
        literals += row
        true += 1
    for entry, count in items(step.get("counts", [])):
        if not facts.has_exactly(row := literals_in(entry), integer(count)):
            return False
        literals += row
        true += count
    variables, odd = parity_of(literals, true)
    odd ^= len(variables & facts.proven) % 2
    left = frozenset(v for v in variables if v not in facts.proven and -v not in facts.proven)
    facts.add_parity((left, odd))
    match sorted(left):
        case [] if odd:
            facts.proven.add(0)
        case [v]:
            facts.proven.add(v if odd else -v)
        case [v, w]:
            facts.add_clause([v, w if odd else -w])
            facts.add_clause([-v, -w if odd else w])
    return True


RULES: dict[str, Rule] = {
    "clause": false_clause,
    "exactly_one": broken_exactly_one,
    "sum": impossible_sum,
    "counting": counting,
    "parity": parity,
    "encoded_at_most": at_most_by_propagation,
    "encoded_xor": xor_by_propagation,
}


def _add_row(coefficients: Counter[int], multiplier: int, row: list[int]) -> int:
    """Add a multiple of the number of true literals, and give its constant: a negation is 1 - x."""
    for literal in row:
        coefficients[abs(literal)] += multiplier if literal > 0 else -multiplier
    return multiplier * sum(literal < 0 for literal in row)


def _subset_sums(start: int, terms: list[int], modulus: int) -> set[int]:
    sums = {start % modulus}
    for term in terms:
        sums |= {(value + term) % modulus for value in sums}
    return sums
