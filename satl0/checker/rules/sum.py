"""The rule `sum` proves a `literal`, since without it a sum of equations has no 0/1 solution.

`sum` has pairs of a multiplier and some literals, of which exactly one must be true as a fact. Each
pair is an equation, in which a negated variable x is 1 - x. They are multiplied and added modulo
the `modulus`, which is positive. The proven literals and the negation of the `literal` are put in.
At most `_MOST_UNKNOWNS` variables may then be left, and no values of those may meet the sum. The
literal 0 stands for the contradiction.
"""

from satl0.base.stored_fields import items, require
from satl0.checker.facts import Facts, ensure, integer, literals_in, weighted_sum
from satl0.proof.steps import SumStep

_MOST_UNKNOWNS = 20  # in one sum, which keeps a check quick


def apply(facts: Facts, step: SumStep) -> None:
    literal, modulus = integer(step["literal"]), integer(step["modulus"])
    require(modulus > 0, "a modulus is positive")
    terms = [(integer(m), literals_in(row), 1) for m, row in items(step["sum"])]
    ensure(all(facts.has_exactly(row, 1) for _, row, _ in terms))
    coefficients, constant = weighted_sum(terms)
    is_true, unknown = facts.supposing(-literal), []
    for variable, coefficient in coefficients.items():
        if is_true(variable):
            constant += coefficient
        elif coefficient % modulus and not is_true(-variable):
            unknown.append(coefficient)
    ensure(len(unknown) <= _MOST_UNKNOWNS)
    # The sum is 0 if one half of the unknowns cancels the other: 2^11 values to list, not 2^20.
    one_half = _subset_sums(constant, unknown[::2], modulus)
    ensure(one_half.isdisjoint(_subset_sums(0, [-c for c in unknown[1::2]], modulus)))
    facts.prove(literal)


def _subset_sums(start: int, terms: list[int], modulus: int) -> set[int]:
    sums = {start % modulus}
    for term in terms:
        sums |= {(value + term) % modulus for value in sums}
    return sums
