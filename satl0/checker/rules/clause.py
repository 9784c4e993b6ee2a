from satl0.checker.facts import Facts, ensure, integer, literals_in
from satl0.proof.steps import ClauseStep


def apply(facts: Facts, step: ClauseStep) -> None:
    """The literal holds, since the clause would be false without it."""
    literal, clause = integer(step["literal"]), literals_in(step["clause"])
    is_true = facts.supposing(-literal)
    ensure(all(is_true(-x) for x in clause) and facts.has_clause(clause))
    facts.prove(literal)
