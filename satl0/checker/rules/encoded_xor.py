"""The rule `encoded_xor` derives that an odd number of some `literals` are true.

The `clauses` must be facts. For each choice of values that breaks the XOR, one pass of unit
propagation through them, as `checker/cases.py` defines it, must give a conflict. A variable that
occurs twice cancels, and gets no value. There may be at most `MOST_CASES` such choices.
"""

from itertools import product

from satl0.base.stored_fields import require
from satl0.checker.cases import MOST_CASES, batches, known_clauses, propagate
from satl0.checker.facts import Facts, ensure, literals_in, parity_of
from satl0.proof.steps import EncodedXorStep


def apply(facts: Facts, step: EncodedXorStep) -> None:
    variables, odd = parity = parity_of(literals_in(step["literals"]), 1)
    require(len(variables) <= MOST_CASES.bit_length(), "too many cases")
    clauses = known_clauses(facts, step["clauses"])
    choices = product(*((v, -v) for v in variables))
    cases = (choice for choice in choices if sum(x > 0 for x in choice) % 2 != odd)
    for given, every_case in batches(cases):
        _, conflicts = propagate(facts, clauses, given, every_case)
        ensure(conflicts == every_case)
    facts.add_parity(parity)
