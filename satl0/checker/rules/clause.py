"""The rule `clause` proves a `literal`, since without it the `clause` would be false.

The clause must be a fact. Each of its literals must be the `literal` itself, or have a proven
negation. The literal 0 stands for the contradiction.
"""

from satl0.checker.facts import Facts, ensure, integer, literals_in
from satl0.proof.steps import ClauseStep


def apply(facts: Facts, step: ClauseStep) -> None:
    literal, clause = integer(step["literal"]), literals_in(step["clause"])
    is_true = facts.supposing(-literal)
    ensure(all(is_true(-x) for x in clause) and facts.has_clause(clause))
    facts.prove(literal)
