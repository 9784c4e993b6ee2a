from satl0.checker.facts import Facts, ensure, literals_in
from satl0.proof.steps import LongerGroupStep


def apply(facts: Facts, step: LongerGroupStep) -> None:
    """A literal that excludes each member of an at-most-one group can join it."""
    group, [literal] = literals_in(step["literals"]), literals_in([step["literal"]])
    ensure(facts.has_at_most(group, 1))
    ensure(all(facts.has_clause([-literal, -member]) for member in group))
    facts.add_at_most([*group, literal], 1)
