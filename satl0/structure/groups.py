"""The at-most groups that a formula's clauses spell out, directly or through an encoding."""

from typing import NamedTuple

from satl0.base.arrays import Array
from satl0.formula.blocks import Block
from satl0.runtime.background import in_background
from satl0.runtime.turns import Turns
from satl0.structure.direct_groups import find_direct_groups
from satl0.structure.encoded_groups import EncodedGroups, find_encoded_groups
from satl0.structure.found import Structure


class Groups(NamedTuple):
    """The `direct` groups stand for the clauses that `covered` marks, and need no steps."""

    direct: Block
    covered: Array
    encoded: EncodedGroups


def find_groups(structure: Structure) -> Turns[Groups]:
    direct, covered = yield from find_direct_groups(structure.formula)
    cancelled = bytearray(1)

    def cancel() -> None:
        cancelled[0] = True

    def search() -> EncodedGroups:  # in a thread, since it is cubic in a group's size
        return find_encoded_groups(structure.formula, cancelled)

    return Groups(direct, covered, (yield from in_background(search, cancel)))
