"""Which of a formula's constraints a certificate relies on.

The tracing needs no trust: what it picks must pass the ordinary check, or else all is kept.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from satl0.base.arrays import Array
from satl0.checker.certificate import _follow, certificate_error
from satl0.checker.facts import Facts, Parity, Row, negated, parity_of
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.proof.certificate import Certificate

# A literal, a clause as a sorted row, a pair of a sorted row and its bound, or a parity.
Fact = Hashable


def used_constraints(formula: Formula, certificate: Certificate) -> Array:
    """A mask for `formula.select`: constraints that the certificate's steps refute by themselves.

    Of two constraints that say the same, the earlier one is taken.
    """
    everything = np.ones(formula.constraints, bool)
    facts, reads = _TracedFacts(formula), []
    for step in certificate.steps:
        if 0 in facts.proven or _follow(facts, [step]):
            break
        reads.append(facts.end_step())

    needed: set[Fact] = {0}
    steps = []
    for step, (read, added) in reversed(list(zip(certificate.steps, reads, strict=False))):
        if not needed.isdisjoint(added):
            needed |= read
            needed -= added
            steps.append(step)
    used = ~everything
    for number, stated in enumerate(_stated_facts(formula)):
        used[number] = not needed.isdisjoint(stated)
        needed.difference_update(stated)
    is_refuted = certificate_error(formula.select(used), Certificate(steps[::-1])) is None
    return used if is_refuted else everything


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
                    yield [_sorted(set(row))]
                case Kind.EXACTLY_ONE:
                    yield [(_sorted(row), 1), (_sorted(negated(row)), len(row) - 1)]
                case Kind.AT_MOST:
                    yield [(_sorted(row), next(bounds))]
                case Kind.XOR:
                    yield [parity_of(row, 1)]
                case _:  # no rule reads the other kinds
                    yield []


def _sorted(literals: Iterable[int]) -> Row:
    return tuple(sorted(literals))


class _Trace:
    """The facts that one step has read, and the new ones that it has added."""

    def __init__(self) -> None:
        self.read: set[Fact] = set()
        self.added: set[Fact] = set()


class _TracedLiterals(set[int]):
    def __init__(self, trace: _Trace) -> None:
        self._trace = trace

    def __contains__(self, literal: object) -> bool:
        if is_proven := super().__contains__(literal):
            self._trace.read.add(literal)
        return is_proven

    def add(self, literal: int) -> None:
        if not super().__contains__(literal):
            self._trace.added.add(literal)
        super().add(literal)

    def update(self, *groups: Iterable[int]) -> None:
        for literal in [literal for group in groups for literal in group]:
            self.add(literal)


class _TracedFacts(Facts):
    """Answers as `Facts` does, and notes the facts behind each answer."""

    def __init__(self, formula: Formula) -> None:
        self._trace = _Trace()
        super().__init__(formula)
        self._clauses.update(map(_sorted, map(set, formula.clauses.table(2).tolist())))
        self.proven = _TracedLiterals(self._trace)
        self.end_step()

    def end_step(self) -> tuple[set[Fact], set[Fact]]:
        trace = self._trace
        read, added, trace.read, trace.added = trace.read, trace.added, set(), set()
        return read, added

    def add_at_most(self, literals: list[int], bound: int) -> None:
        if bound < self._bounds[row := _sorted(literals)]:
            self._trace.added.add((row, bound))
        super().add_at_most(literals, bound)

    def add_parity(self, parity: Parity) -> None:
        if parity not in self._parities:
            self._trace.added.add(parity)
        super().add_parity(parity)

    def add_clause(self, literals: Iterable[int]) -> None:
        if (row := _sorted(set(literals))) not in self._clauses:
            self._trace.added.add(row)
        super().add_clause(row)

    def has_clause(self, literals: list[int]) -> bool:
        if (row := _sorted(set(literals))) in self._clauses:
            self._trace.read.add(row)
            return True
        return self._has_bound(negated(literals), len(literals) - 1) or any(
            literal in self.proven for literal in row
        )

    def has_at_most(self, literals: list[int], bound: int) -> bool:
        if len(literals) <= bound or self._has_bound(literals, bound):
            return True
        if bound < 0 or not self._could_have(len(literals), bound + 1):
            return False
        return self._has_clauses(combinations(negated(literals), bound + 1))

    def has_xor(self, literals: list[int]) -> bool:
        if (parity := parity_of(literals, 1)) in self._parities:
            self._trace.read.add(parity)
            return True
        follows = super().has_xor(literals)
        # Not remembered, or a later step that names it would seem to need this whole step.
        self._parities.discard(parity)
        self._trace.added.discard(parity)
        return follows

    def _has_bound(self, literals: list[int], bound: int) -> bool:
        if follows := (known := self._bounds[row := _sorted(literals)]) <= bound:
            self._trace.read.add((row, known))
        return follows

    def _has_clauses(self, rows: Iterable[Row]) -> bool:
        return all(self.has_clause(list(row)) for row in rows)
