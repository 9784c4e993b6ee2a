"""Check that some vertices weigh more than k colours can hold: see `rules/colouring.py`.

Sets of vertices are the bits of an integer. The first listed vertex has the highest bit, so that
`bit_length` finds the first of a set. That number is the vertex's *place*, which indexes the lists.
"""

from functools import cache
from operator import ge
from typing import Any, NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.base.stored_fields import require
from satl0.checker.facts import DoesNotFollow, ensure, integer, integers_in
from satl0.runtime.deadline import Deadline

_ENTRIES_BETWEEN_CHECKS = 500  # of the deadline; a leaf of the largest graph takes milliseconds
_AFTER_THE_TREE = (0, -1)  # no candidates and no room, so that any further entry fails


class Weighing(NamedTuple):
    vertices: list[int]
    weights: list[int]
    tree: list[int]


def read_weighing(case: Any, graph_size: int) -> Weighing:
    vertices, weights, tree = (integers_in(case[field]) for field in Weighing._fields)
    require(min(vertices) >= 0 and max(vertices) < graph_size, "no such vertex")
    require(len(set(vertices)) == len(vertices) == len(weights), "each vertex has one weight")
    require(all(map(ge, weights, weights[1:])), "the heaviest vertices come first")
    require(weights[-1] > 0 and integer(weights[0]), "weights are positive")
    require(min(tree) >= 0 and max(tree) <= len(vertices), "no such listed vertex")
    return Weighing(vertices, weights, tree)


def check_weighing(weighing: Weighing, adjacent: Array, colours: int, deadline: Deadline) -> None:
    """Raises DoesNotFollow unless the tree shows that every independent set has less than one
    colour's share of the weight."""
    listed, tree = len(weighing.vertices), weighing.tree
    bit = _single_bits(listed.bit_length())
    weight = [0, *reversed(weighing.weights)]
    neighbours = [0, *_neighbour_sets(adjacent, np.array(weighing.vertices[::-1]))]
    candidates, room = (1 << listed) - 1, (sum(weight) - 1) // colours
    waiting = [_AFTER_THE_TREE]
    for start in range(0, len(tree), _ENTRIES_BETWEEN_CHECKS):
        deadline.check()
        # This loop takes nearly all the time, so it calls no function of ours, not even `ensure`.
        for entry in tree[start : start + _ENTRIES_BETWEEN_CHECKS]:
            if entry:
                place = listed + 1 - entry
                if not candidates & bit[place]:
                    raise DoesNotFollow
                candidates ^= bit[place]
                waiting.append((candidates, room))
                candidates ^= candidates & neighbours[place]
                room -= weight[place]  # if that is too much, the next leaf fails
                continue
            # An independent set has at most one vertex of each clique, whose first is its heaviest.
            while candidates:
                place = candidates.bit_length()
                room -= weight[place]
                candidates ^= bit[place]
                joinable = candidates & neighbours[place]
                while joinable:
                    place = joinable.bit_length()
                    candidates ^= bit[place]
                    joinable &= neighbours[place]
            if room < 0:
                raise DoesNotFollow
            candidates, room = waiting.pop()
    ensure(not waiting)


@cache
def _single_bits(digits: int) -> list[int]:
    """The set of just one vertex, for each place with up to so many binary digits."""
    return [(1 << place) >> 1 for place in range(1 << digits)]


def _neighbour_sets(adjacent: Array, vertices: Array) -> list[int]:
    """The i-th of these vertices has bit i."""
    among = adjacent.take(vertices, axis=0).take(vertices, axis=1)
    packed = np.packbits(among, axis=1, bitorder="little")
    rows = packed.view(f"V{packed.shape[1]}").ravel().tolist()  # each as `bytes`
    return [int.from_bytes(row, "little") for row in rows]
