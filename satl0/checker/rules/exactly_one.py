from satl0.checker.facts import Facts, ensure, integer, literals_in
from satl0.proof.steps import ExactlyOneStep


def apply(facts: Facts, step: ExactlyOneStep) -> None:
    """The literal holds, since the row would have two true literals without it, or none."""
    literal, row = integer(step["literal"]), literals_in(step["exactly_one"])
    is_true = facts.supposing(-literal)
    ensure(sum(map(is_true, row)) > 1 or all(is_true(-x) for x in row))
    ensure(facts.has_exactly(row, 1))
    facts.prove(literal)
