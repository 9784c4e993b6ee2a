"""Which of a formula's constraints a certificate relies on.

The tracing needs no trust: what it picks must pass the ordinary check, or else all is kept.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from satl0.base.arrays import Array
from satl0.checker.certificate import certificate_error, follow
from satl0.checker.facts import Fact, Facts, Notes, clause_of, negated, parity_of, row_of
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.proof.certificate import Certificate


def used_constraints(formula: Formula, certificate: Certificate) -> Array:
    """A mask for `formula.select`: constraints that the certificate's steps refute by themselves.

    Of two constraints that say the same, the earlier one is taken.
    """
    facts, followed = Facts(formula), []
    for step in certificate.steps:
        facts.notes = Notes(set(), set())
        if facts.is_proven(0) or follow(facts, [step]):
            break
        followed.append((step, facts.notes))

    needed: set[Fact] = {0}
    steps = []
    for step, (read, added) in reversed(followed):
        if not needed.isdisjoint(added):
            needed |= read
            needed -= added
            steps.append(step)
    used = np.zeros(formula.constraints, bool)
    for number, stated in enumerate(_stated_facts(formula)):
        used[number] = not needed.isdisjoint(stated)
        needed.difference_update(stated)
    is_refuted = certificate_error(formula.select(used), Certificate(steps[::-1])) is None
    return used if is_refuted else np.ones_like(used)


def used_literals(
    formula: Formula, certificate: Certificate, assumptions: Sequence[int]
) -> list[int]:
    """The assumptions that the certificate needs. They are the formula's last clauses."""
    clauses = used_constraints(formula, certificate)[formula.span(Kind.CLAUSE)]
    is_used = clauses[len(clauses) - len(assumptions) :]
    return [literal for literal, used in zip(assumptions, is_used, strict=True) if used]


def _stated_facts(formula: Formula) -> Iterator[list[Fact]]:
    """What each constraint gives a certificate to start from."""
    for block in formula.blocks:
        bounds = iter(block.bounds.tolist())
        for row in block.rows:
            match block.kind:
                case Kind.CLAUSE:
                    yield [clause_of(row)]
                case Kind.EXACTLY_ONE:
                    yield [(row_of(row), 1), (row_of(negated(row)), len(row) - 1)]
                case Kind.AT_MOST:
                    yield [(row_of(row), next(bounds))]
                case Kind.XOR:
                    yield [parity_of(row, 1)]
                case _:  # no rule reads the other kinds
                    yield []
