"""Check a certificate's steps in exact integers, by the rules in `rules/`.

Every constraint is derived again from the formula as it was read. A certificate may come from
anyone, so the memory needed follows the lengths of the formula and the certificate, whatever
numbers they hold. The only exception is a few tables of a colouring's edges, which `MOST_VERTICES`
in `colour_cases.py` bounds.
"""

from collections.abc import Iterable

from satl0.checker.facts import MOST_BITS, AboveLimit, DoesNotFollow, Facts
from satl0.checker.rules import RULES
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.proof.certificate import Certificate, rule_of
from satl0.proof.steps import Step
from satl0.runtime.deadline import NEVER, Deadline

_MOST_SUMS = 1000  # keeps a check quick; elimination writes 32 at most

STEP_FAULTS = (DoesNotFollow, OverflowError, LookupError, TypeError, ValueError)


def certificate_error(
    formula: Formula, certificate: Certificate, deadline: Deadline = NEVER
) -> str | None:
    """Why the certificate doesn't refute the formula, or None if it does."""
    facts = Facts(formula, deadline)
    if error := follow(facts, certificate.steps):
        return error
    return None if facts.is_proven(0) else "it ends without a contradiction"


def lemma_error(
    formula: Formula, steps: list[Step], lemmas: Iterable[Block], deadline: Deadline = NEVER
) -> str | None:
    """Why the steps don't derive these constraints from the formula, or None if they do."""
    facts = Facts(formula, deadline)
    if error := follow(facts, steps):
        return error
    for block in lemmas:
        match block.kind:
            case Kind.CLAUSE:
                follows = all(map(facts.has_clause, block.rows))
            case Kind.EXACTLY_ONE:
                follows = all(facts.has_exactly(row, 1) for row in block.rows)
            case Kind.AT_MOST:
                follows = all(map(facts.has_at_most, block.rows, block.bounds.tolist()))
            case Kind.XOR:
                follows = all(map(facts.has_xor, block.rows))
            case _:  # no rule derives the other kinds
                follows = False
        if not follows:
            return f"its {block.kind.value} do not follow from its steps"
    return None


def follow(facts: Facts, steps: list[Step]) -> str | None:
    """Add what the steps prove to the facts. Gives the fault of the first step that has one."""
    if sum(rule_of(step) == "sum" for step in steps) > _MOST_SUMS:
        return f"it has more steps with a sum than the limit of {_MOST_SUMS:,}"
    for number, step in facts.deadline.watching(enumerate(steps, 1)):
        try:
            RULES[rule_of(step)](facts, step)
        except STEP_FAULTS as fault:
            return f"step {number} {fault_in_words(fault, premise='formula')}"
        if facts.is_proven(0):
            break
    return None


def fault_in_words(fault: Exception, premise: str) -> str:
    """The rest of a sentence about the step that raised it."""
    match fault:
        case DoesNotFollow():
            return f"does not follow from the {premise}"
        case OverflowError():
            return f"has a number above the limit of {MOST_BITS} bits"
        case AboveLimit():
            return f"has {fault}"
    return "is malformed"
