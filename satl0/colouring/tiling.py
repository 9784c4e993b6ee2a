"""Where k of the largest pieces would only just hold all vertices, every class must be one of them.

That is so for queens on a chessboard. All those pieces are then listed, and the search for exact
covers picks k that don't overlap. This uses no l1, and the output says so.
"""

import numpy as np

from satl0.base.arrays import Array
from satl0.colouring.weighing import WORK_IN_A_SLICE
from satl0.colouring.weighing_kernel import Weigher
from satl0.runtime.loading import loading
from satl0.runtime.turns import SLICE, Turns

_MOST_PIECES_TIMES_VERTICES = 20_000_000  # in the list
_PIECES_IN_A_SLICE = 1000
_COVER_WORK_IN_A_SLICE = 20_000_000


def tile(adjacent: Array, size: int) -> Turns[Array | None]:
    """A colouring whose classes all have this size. None if there is none, or too many pieces."""
    # Vertices with many neighbours come first, since taking one rules out the most others.
    order = np.argsort(-adjacent.sum(axis=1), kind="stable")
    ones = np.ones(len(adjacent), np.int64)
    weigher, listed = Weigher(adjacent[np.ix_(order, order)], ones, size - 1, 0), []
    while not weigher.is_done:
        found, work = weigher.run(WORK_IN_A_SLICE, _PIECES_IN_A_SLICE)
        listed.append(found[:, np.argsort(order)])
        if sum(each.size for each in listed) > _MOST_PIECES_TIMES_VERTICES:
            return None
        yield SLICE * work / WORK_IN_A_SLICE
    pieces = np.concatenate(listed)
    chosen = yield from _exact_cover(pieces)
    return None if chosen is None else pieces[chosen].argmax(axis=0)


def _exact_cover(pieces: Array) -> Turns[Array | None]:
    with loading():
        from satl0.cover.layout import lay_out
        from satl0.cover.problem import Cover
        from satl0.cover.tree_kernel import Tree

    vertices, members = pieces.shape[1], pieces.nonzero()[1].astype(np.int32)
    starts = np.append(0, pieces.sum(axis=1).cumsum())
    tree = Tree(lay_out(Cover(vertices, vertices, starts, members, np.zeros_like(members))))
    while not tree.exhausted:
        yield SLICE
        chosen, _ = tree.list(_COVER_WORK_IN_A_SLICE, 1, 0)
        if tree.total:
            return chosen
    return None
