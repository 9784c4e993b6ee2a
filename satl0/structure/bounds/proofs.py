"""The bound of a shape, with the certificate step that proves it.

Most encodings are arranged as a tree of counters (counter_tree.py), which is read from the leaves
up (readings.py). The ladder and the bitwise encoding are proved by unit propagation instead.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import add
from typing import TypeAlias

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.rows import Rows
from satl0.proof.steps import CounterNode, CountersStep, EncodedAtMostStep
from satl0.runtime.turns import Turns
from satl0.structure.bounds.counter_tree import NoBound, counter_tree
from satl0.structure.bounds.readings import read_counters
from satl0.structure.bounds.runs import Shape
from satl0.structure.encoded_proofs import group_step

BoundStep: TypeAlias = CountersStep | EncodedAtMostStep

_SECONDS_FOR_A_CLAUSE = 5e-6
_LARGEST_GROUP = 4096  # a proof for a ladder takes a bit for each pair of inputs
_MOST_CLAUSES_FOR_A_MEMBER = 12  # the bitwise encoding has one for each bit
_PASSES_FOR_A_GROUP = 4  # over its clauses, in `group_step`; a ladder takes two


def proved_bound(shape: Shape) -> Turns[BoundStep | None]:
    """In the shape's own numbers."""
    inputs = list(range(1, shape.inputs + 1))
    if max(shape.widths) == 2 and (step := (yield from _at_most_one(shape, inputs))):
        return step
    try:
        counters = yield from counter_tree(shape.clauses(), shape.inputs)
        bound, nodes = yield from read_counters(counters)
    except NoBound:
        # In a ladder, each input first appears with the other sign.
        return (yield from _at_most_one(shape, [-literal for literal in inputs]))
    if bound >= shape.inputs:
        return None
    return CountersStep(rule="counters", literals=inputs, bound=bound, counters=nodes)


def _at_most_one(shape: Shape, group: list[int]) -> Turns[EncodedAtMostStep | None]:
    """The ladder and the bitwise encoding don't count. In them, each input excludes the others
    through clauses of two literals."""
    if len(group) > _LARGEST_GROUP or len(shape.widths) > _MOST_CLAUSES_FOR_A_MEMBER * len(group):
        return None
    yield _SECONDS_FOR_A_CLAUSE * len(shape.widths)
    pairs = [clause for clause in shape.clauses() if len(clause) == 2]
    both_ways = [*pairs, *(pair[::-1] for pair in pairs)]
    try:
        return group_step(group, both_ways, frozenset(), _PASSES_FOR_A_GROUP)
    except ValueError:
        return None


@dataclass(frozen=True, eq=False)
class ShapeProof:
    """The `step` is in the shape's own numbers."""

    shape: Shape
    step: BoundStep

    @cached_property
    def _clauses(self) -> tuple[Rows, Array]:
        """All of the step's, and the place of each among the shape's."""
        parts = self.step["counters"] if self.step["rule"] == "counters" else [self.step]
        clauses = [clause for part in parts for clause in part["clauses"]]
        place_of = {frozenset(clause): place for place, clause in enumerate(self.shape.clauses())}
        return Rows.of(clauses), np.array([place_of[frozenset(clause)] for clause in clauses])

    def for_run(self, names: Array, switches: Rows) -> BoundStep:
        """The step in a run's numbers. `switches` has a row for each of the shape's clauses."""
        name_of = np.concatenate([[0], names, -names[::-1]])  # by literal, of either sign
        own, places = self._clauses
        clauses = map(add, Rows(name_of[own.literals], own.starts), switches.take(places))
        name = name_of.tolist().__getitem__

        def rename(literals: list[int]) -> list[int]:
            return list(map(name, literals))

        step = self.step
        if step["rule"] == "encoded_at_most":
            return step | {"literals": rename(step["literals"]), "clauses": list(clauses)}
        counters = [
            CounterNode(
                parts=node["parts"],
                split=rename(node["split"]),
                clauses=list(islice(clauses, len(node["clauses"]))),
                readings=[(base, rename(more), value) for base, more, value in node["readings"]],
            )
            for node in step["counters"]
        ]
        return step | {"literals": rename(step["literals"]), "counters": counters}
