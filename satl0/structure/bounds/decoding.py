"""A formula with bounds in place of its cardinality encodings, and without its switches.

switches.py takes the switches out, and runs.py cuts the clauses into runs. Once for each shape of
run, proofs.py works out the bound that the clauses enforce. So the decoded formula follows from
the source, however the encodings were damaged. The reverse holds only for sound encodings: a model
of the decoded formula must still be extended to the `encodings`, which can fail.

This reads all the encodings of PySAT's `CardEnc`, in time linear in the formula. An encoding is
seen if its clauses are together and in PySAT's order, and its auxiliary variables are numbered
above its inputs. It is not seen if a short clause or another constraint uses one of those
variables, if a literal occurs twice in it, or if its switch is only implied by another. A long
clause with an auxiliary variable, such as one that blocks a model, does no harm, but the decoded
formula lacks it. `ITotalizer`, `PBEnc` and other tools write other clauses, which are not read.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.formula.blocks import Block, Kind, at_most_block
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.steps import EncodedAtMostStep, Step
from satl0.runtime.turns import Turns, in_slices
from satl0.structure.bounds.proofs import BoundStep, ShapeProof, proved_bound
from satl0.structure.bounds.runs import Run, Shape
from satl0.structure.bounds.suspects import Suspects
from satl0.structure.bounds.switches import without_literals
from satl0.structure.encoded_proofs import unit_step
from satl0.structure.exactly_one import with_bounds_of_one_joined


def decode(suspects: Suspects) -> Turns["Decoding | None"]:
    """None if no run has a bound and no switch is on."""
    proofs = yield from in_slices(_proof_for_each_shape(suspects.runs))
    found = [(run, proofs[run.shape]) for run in suspects.runs if run.shape in proofs]
    return Decoding(suspects, found) if found or len(suspects.switches.on) else None


def _proof_for_each_shape(runs: list[Run]) -> Turns[dict[Shape, ShapeProof]]:
    proofs = {}
    for shape in dict.fromkeys(run.shape for run in runs):
        if step := (yield from proved_bound(shape)):
            proofs[shape] = ShapeProof(shape, step)
    return proofs


@dataclass(frozen=True, eq=False)
class Decoding:
    """`found` has each run that has a bound, with the proof for its shape."""

    suspects: Suspects
    found: list[tuple[Run, ShapeProof]]

    @cached_property
    def derived(self) -> Formula:
        """The bounds come after the source's own at-most constraints."""
        source, false = self.suspects.source, self.suspects.switches.false
        clauses = without_literals(self.suspects.clauses.select(~self._is_encoding), false)
        bounded = at_most_block(
            (_in_order(run, proof.step), proof.step["bound"]) for run, proof in self.found
        )
        kept = [block for block in source.blocks if block.kind is not Kind.CLAUSE]
        return Formula.of_blocks([*kept, Block(Kind.CLAUSE, clauses), bounded], source.variables)

    @cached_property
    def formula(self) -> Formula:
        """As the engines get it."""
        return with_bounds_of_one_joined(self.derived)

    @property
    def encodings(self) -> Rows:
        """The clauses with an auxiliary variable, without their switches."""
        return self.suspects.clauses.select(self._is_encoding)

    @cached_property
    def _is_encoding(self) -> Array:
        clauses = self.suspects.clauses
        names = np.concatenate([np.empty(0, np.int32), *(run.auxiliary for run, _ in self.found)])
        return clauses.count(np.isin(np.abs(clauses.literals), names)) > 0

    def steps_for(self, used: Array) -> list[Step]:
        """Certificate steps that derive those constraints of `derived` that a mask marks."""
        derived, stated_bounds = self.derived, len(self.suspects.source.rows(Kind.AT_MOST))
        bounds = np.flatnonzero(used[derived.span(Kind.AT_MOST)][stated_bounds:])
        is_used = used[derived.span(Kind.CLAUSE)]
        stated = self.suspects.stated.select(~self._is_encoding).select(is_used)
        steps: list[Step] = [*_shortenings(stated, derived.clauses.select(is_used))]
        false = [stated.literals[np.isin(stated.literals, self.suspects.switches.false)]]
        for run, proof in map(self.found.__getitem__, bounds.tolist()):
            switches = self._switches.take(self._with_units(run))
            steps.append(proof.for_run(run.names, switches))
            false.append(switches.literals)
        units = (-distinct(np.concatenate(false))).tolist()
        return [*(unit_step(unit, [unit]) for unit in units), *steps]

    def _with_units(self, run: Run) -> Array:
        """The numbers of its clauses, in the order of its shape."""
        units = [self._unit_clauses[-int(run.names[v - 1])] for v in run.shape.false]
        return np.append(run.numbers, np.array(units, int))

    @cached_property
    def _switches(self) -> Rows:
        """What was taken out of each clause."""
        stated = self.suspects.stated
        return stated.filter(np.isin(stated.literals, self.suspects.switches.on))

    @cached_property
    def _unit_clauses(self) -> dict[int, int]:
        """The number of a unit clause for each literal that has one."""
        clauses = self.suspects.clauses
        numbers = np.flatnonzero(clauses.widths == 1)
        literals = clauses.table(1).ravel()
        return dict(zip(literals.tolist(), numbers.tolist(), strict=True))


def _in_order(run: Run, step: BoundStep) -> Array:
    """An encoding doesn't keep the order of its literals, but people mostly write them rising."""
    literals = run.inputs * np.sign(step["literals"][0])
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
