"""The rule `parity` adds up equations modulo 2.

`xors` has lists of literals of which an odd number are true. `counts` has pairs of some literals
and the exact number of them that are true. Each must be a fact, and either field may be left out.

The step derives their sum, with the values of proven variables put in. With no variable left, a
false sum proves the contradiction. With one left it proves a literal, and with two it also derives
the two clauses that make them equal or opposite.
"""

from satl0.base.stored_fields import items
from satl0.checker.facts import Facts, ensure, integer, literals_in, parity_of
from satl0.proof.steps import ParityStep


def apply(facts: Facts, step: ParityStep) -> None:
    literals, true = [], 0
    for row in map(literals_in, items(step.get("xors", []))):
        ensure(facts.has_xor(row))
        literals += row
        true += 1
    for entry, count in items(step.get("counts", [])):
        ensure(facts.has_exactly(row := literals_in(entry), integer(count)))
        literals += row
        true += count
    variables, odd = parity_of(literals, true)
    odd ^= sum(map(facts.is_proven, variables)) % 2
    left = frozenset(v for v in variables if not facts.is_proven(v) and not facts.is_proven(-v))
    facts.add_parity((left, odd))
    match sorted(left):
        case [] if odd:
            facts.prove(0)
        case [v]:
            facts.prove(v if odd else -v)
        case [v, w]:
            facts.add_clause([v, w if odd else -w])
            facts.add_clause([-v, -w if odd else w])
