"""A formula with bounds in place of its cardinality encodings, and without its switches.

switches.py takes the switches out, and runs.py cuts the clauses into runs. Once for each shape of
run, proofs.py works out the bound that the clauses enforce. So the decoded formula follows from
the source, however the encodings were damaged. The reverse holds only for sound encodings: a model
of the decoded formula must still be extended to the `encodings`, which can fail.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.steps import EncodedAtMostStep, Step
from satl0.runtime.turns import Turns, in_slices
from satl0.structure.bounds.proofs import BoundStep, proved_bound, renamed
from satl0.structure.bounds.runs import Run, Shape
from satl0.structure.bounds.suspects import Suspects
from satl0.structure.bounds.switches import without_literals
from satl0.structure.encoded_proofs import unit_step
from satl0.structure.exactly_one import with_bounds_of_one_joined


def decode(suspects: Suspects) -> Turns["Decoding | None"]:
    """None if that would change nothing worth the while."""
    proofs: dict[Shape, BoundStep | None] = {}
    yield from in_slices(_prove_each_shape(suspects.runs, proofs))
    found = [(run, proof) for run in suspects.runs if (proof := proofs[run.shape])]
    return Decoding(suspects, found) if found or len(suspects.switches.on) else None


def _prove_each_shape(runs: list[Run], proofs: dict[Shape, BoundStep | None]) -> Turns[None]:
    for run in runs:
        if run.shape not in proofs:
            proofs[run.shape] = yield from proved_bound(run.shape)


@dataclass(frozen=True, eq=False)
class Decoding:
    """`found` has each run that has a bound, with the proof for its shape."""

    suspects: Suspects
    found: list[tuple[Run, BoundStep]]

    @cached_property
    def derived(self) -> Formula:
        """The bounds come after the source's own at-most constraints."""
        source, false = self.suspects.source, self.suspects.switches.false
        clauses = without_literals(self.suspects.clauses.select(~self._is_encoding), false)
        rows = [_in_order(run, proof) for run, proof in self.found]
        bounds = np.array([proof["bound"] for _, proof in self.found], np.int64)
        literals = np.concatenate([np.empty(0, np.int32), *rows])
        widths = np.fromiter(map(len, rows), np.int64)
        kept = [block for block in source.blocks if block.kind is not Kind.CLAUSE]
        bounded = Block(Kind.AT_MOST, Rows.from_widths(literals, widths), bounds)
        return Formula.of_blocks([*kept, Block(Kind.CLAUSE, clauses), bounded], source.variables)

    @cached_property
    def formula(self) -> Formula:
        """As the engines get it."""
        return with_bounds_of_one_joined(self.derived)

    @property
    def encodings(self) -> Rows:
        """The clauses that the bounds stand for, without their switches."""
        return self.suspects.clauses.select(self._is_encoding)

    @cached_property
    def _is_encoding(self) -> Array:
        clauses = self.suspects.clauses
        is_encoding = np.zeros(len(clauses), bool)
        for run, _ in self.found:
            is_encoding[run.numbers] = True
        auxiliary = np.concatenate(
            [np.empty(0, np.int32), *(run.auxiliary for run, _ in self.found)]
        )
        units = np.flatnonzero(clauses.widths == 1)
        is_encoding[units] = np.isin(np.abs(clauses.literals[clauses.starts[units]]), auxiliary)
        return is_encoding

    def steps_for(self, used: Array) -> list[Step]:
        """Certificate steps that derive those constraints of `derived` that a mask marks."""
        derived, stated_bounds = self.derived, len(self.suspects.source.rows(Kind.AT_MOST))
        bounds = np.flatnonzero(used[derived.span(Kind.AT_MOST)][stated_bounds:])
        is_used = used[derived.span(Kind.CLAUSE)]
        stated = self.suspects.stated.select(~self._is_encoding).select(is_used)
        steps: list[BoundStep] = [*_shortenings(stated, derived.clauses.select(is_used))]
        steps += (self._step(*self.found[number]) for number in bounds.tolist())
        false = set(self.suspects.switches.false.tolist())
        needed = sorted({x for step in steps for x in _literals_of(step)} & false)
        return [*(unit_step(-literal, [-literal]) for literal in needed), *steps]

    def _step(self, run: Run, proof: BoundStep) -> BoundStep:
        suspects = self.suspects
        if not len(suspects.switches.on):
            return renamed(proof, run.names.tolist(), lambda clause: clause)
        false = run.names[np.array(run.shape.false, int) - 1]
        numbers = np.append(run.numbers, [self._unit_clauses[-v] for v in false.tolist()]).astype(
            int
        )
        switches_of = {
            frozenset(clause): [x for x in stated if x not in clause]
            for clause, stated in zip(
                suspects.clauses.take(numbers), suspects.stated.take(numbers), strict=True
            )
        }
        return renamed(proof, run.names.tolist(), lambda c: c + switches_of[frozenset(c)])

    @cached_property
    def _unit_clauses(self) -> dict[int, int]:
        """The number of a unit clause for each literal that has one."""
        clauses = self.suspects.clauses
        numbers = np.flatnonzero(clauses.widths == 1)
        literals = clauses.literals[clauses.starts[numbers]]
        return dict(zip(literals.tolist(), numbers.tolist(), strict=True))


def _in_order(run: Run, proof: BoundStep) -> Array:
    """An encoding doesn't keep the order of its literals, but people mostly write them rising."""
    literals = run.inputs * np.sign(proof["literals"][0])
    return literals[np.argsort(np.abs(literals))]


def _shortenings(stated: Rows, shortened: Rows) -> Iterator[EncodedAtMostStep]:
    """A clause without its false literals says that not all of the others are false."""
    for whole, short in zip(stated, shortened, strict=True):
        if len(short) < len(whole):
            negations = [-literal for literal in dict.fromkeys(short)]
            yield EncodedAtMostStep(
                rule="encoded_at_most",
                literals=negations,
                bound=len(negations) - 1,
                assumed=len(negations),
                clauses=[whole],
            )


def _literals_of(step: BoundStep) -> Iterator[int]:
    nodes = step["counters"] if step["rule"] == "counters" else [step]
    return (literal for node in nodes for clause in node["clauses"] for literal in clause)
