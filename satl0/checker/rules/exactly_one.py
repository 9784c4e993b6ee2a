"""The rule `exactly_one` proves a `literal`, since without it a constraint would be broken.

It must be a fact that exactly one of the literals in `exactly_one` is true. With the proven
literals and the negation of the `literal`, two of them must be true, or all false. The literal 0
stands for the contradiction.
"""

from satl0.checker.facts import Facts, ensure, integer, literals_in
from satl0.proof.steps import ExactlyOneStep


def apply(facts: Facts, step: ExactlyOneStep) -> None:
    literal, row = integer(step["literal"]), literals_in(step["exactly_one"])
    is_true = facts.supposing(-literal)
    ensure(sum(map(is_true, row)) > 1 or all(is_true(-x) for x in row))
    ensure(facts.has_exactly(row, 1))
    facts.prove(literal)
