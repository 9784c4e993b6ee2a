"""The rule `longer_group` derives that at most one of some `literals` and a `literal` is true.

It must be a fact that at most one of the `literals` is true. For each of them, so must the clause
that forbids it and the `literal` to be true together.
"""

from satl0.checker.facts import Facts, ensure, literals_in
from satl0.proof.steps import LongerGroupStep


def apply(facts: Facts, step: LongerGroupStep) -> None:
    group, [literal] = literals_in(step["literals"]), literals_in([step["literal"]])
    ensure(facts.has_at_most(group, 1))
    ensure(all(facts.has_clause([-literal, -member]) for member in group))
    facts.add_at_most([*group, literal], 1)
