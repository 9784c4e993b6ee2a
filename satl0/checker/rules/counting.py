"""The rule `counting` adds up at-most constraints, and sees how much room the sum leaves.

Each of the `rows` is a multiplier from 0, some literals and a bound. It must be a fact that at most
so many of those literals are true. With a negated variable x as 1 - x, the weighted sum of the rows
is an inequality c . x <= d. Proven variables take their values, and each other variable takes its
best value: the one that makes the left side smallest. The *room* is d less that left side.

Negative room proves the contradiction. Otherwise a variable whose coefficient exceeds the room in
size is proven to have its best value. A row whose multiplier exceeds the room must hold with
equality, so the step derives that at least as many of its literals as its bound are true.
"""

from satl0.base.stored_fields import items
from satl0.checker.facts import Facts, ensure, integer, literals_in, negated, weighted_sum
from satl0.proof.steps import CountingStep


def apply(facts: Facts, step: CountingStep) -> None:
    terms = [(integer(m), literals_in(row), integer(k)) for m, row, k in items(step["rows"])]
    ensure(all(m >= 0 and facts.has_at_most(row, bound) for m, row, bound in terms))
    coefficients, constant = weighted_sum(terms)
    room, unknown = -constant, {}
    for variable, coefficient in coefficients.items():
        if facts.is_proven(variable):
            room -= coefficient
        elif not facts.is_proven(-variable):
            room -= min(coefficient, 0)
            unknown[variable] = coefficient
    if room < 0:
        facts.prove(0)
    facts.prove(*(-v if c > 0 else v for v, c in unknown.items() if abs(c) > room))
    for multiplier, row, bound in terms:
        if multiplier > room:
            facts.add_at_most(negated(row), len(row) - bound)
