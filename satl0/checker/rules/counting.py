from satl0.base.stored_fields import items
from satl0.checker.facts import Facts, ensure, integer, literals_in, negated, weighted_sum
from satl0.proof.steps import CountingStep


def apply(facts: Facts, step: CountingStep) -> None:
    """Add up "true literals <= bound", and see how much room the best 0/1 values leave.

    Negative room refutes. Otherwise a row that weighs more than the room is met with equality, and
    a variable that weighs more has its best value.
    """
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
