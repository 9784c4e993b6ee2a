"""Which of a formula's constraints a certificate relies on.

The tracing needs no trust: what it picks must pass the ordinary check, or else all is kept.
"""

from collections.abc import Iterator

import numpy as np

from satl0.base.arrays import Array
from satl0.checker.certificate import certificate_error, follow
from satl0.checker.facts import Fact, Facts, Notes, clause_of, negated, parity_of, row_of
from satl0.checker.short_clauses import KeySet, key_of, short_clauses
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.proof.certificate import Certificate
from satl0.runtime.deadline import NEVER, Deadline


def used_constraints(formula: Formula, certificate: Certificate) -> Array:
    """A mask for `formula.select`: constraints that the certificate's steps refute by themselves.

    Of two constraints that say the same, the earlier one is taken.
    """
    return trimmed(formula, certificate)[0]


def trimmed(
    formula: Formula, certificate: Certificate, deadline: Deadline = NEVER
) -> tuple[Array, Certificate]:
    """The mask of `used_constraints`, and the steps that refute those."""
    used, shorter = traced(formula, certificate, deadline)
    if certificate_error(formula.select(used), shorter, deadline):
        return np.ones_like(used), certificate
    return used, shorter


def traced(
    formula: Formula, certificate: Certificate, deadline: Deadline
) -> tuple[Array, Certificate]:
    """As `trimmed`, for a caller who will have the result checked."""
    facts, followed = Facts(formula, deadline), []
    for step in certificate.steps:
        facts.notes = Notes(set(), set(), [])
        if facts.is_proven(0) or follow(facts, [step]):
            break
        followed.append((step, facts.notes))

    needed: set[Fact] = {0}
    steps, needed_in_bulk = [], []
    for step, (read, added, read_in_bulk) in reversed(followed):
        if not needed.isdisjoint(added):
            needed |= read
            needed -= added
            needed_in_bulk += read_in_bulk
            steps.append(step)
    return _first_to_state(formula, needed, needed_in_bulk), Certificate(steps[::-1])


def _first_to_state(formula: Formula, facts: set[Fact], keys: list[Array]) -> Array:
    """A mask of the first constraint to state each of these facts, and each key's short clause."""
    used, is_short = np.zeros((2, formula.constraints), bool)
    # Short clauses may be millions, so they are matched in bulk.
    is_short[formula.span(Kind.CLAUSE)], stated_keys = short_clauses(formula.clauses)
    wanted = KeySet(np.concatenate([_keys_of_short_clauses(facts), *keys]))
    matches = np.flatnonzero(wanted.has_each(stated_keys))
    _, first_matches = np.unique(stated_keys[matches], return_index=True)
    used[np.flatnonzero(is_short)[matches[first_matches]]] = True

    missing, others = set(facts), np.flatnonzero(~is_short).tolist()
    for number, stated in zip(others, _stated_facts(formula.select(~is_short)), strict=True):
        used[number] = not missing.isdisjoint(stated)
        missing.difference_update(stated)
    return used


def _keys_of_short_clauses(facts: set[Fact]) -> Array:
    rows = (fact for fact in facts if isinstance(fact, tuple) and 0 < len(fact) <= 2)
    return np.array([key_of(row[0], row[-1]) for row in rows if type(row[0]) is int], np.int64)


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
