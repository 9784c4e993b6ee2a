"""Where l1 alone gives no bound: two vertices either share a colour or they don't (Zykov 1949).

In the first case they become one vertex, and in the second they become neighbours. Both cases are
colourings again, so the lessons go on in each. This is known as branch and price.
"""

from typing import NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.colouring.lessons import TOLERANCE, Knowledge, Lessons
from satl0.colouring.refutation import Case, Refutation
from satl0.colouring.weighing import MOST_TREE_ENTRIES
from satl0.runtime.turns import Turns

_MOST_VERTICES_TO_SPLIT = 500  # each case that waits holds matrices
# The number of cases grows exponentially with (colours - l1 value) * vertices, which this limits.
_MOST_SHORTFALL = 100
_POWER_OF_THE_DEGREES = 4  # a split between vertices with many neighbours settles more


class _Open(NamedTuple):
    """`stands_for` has, for each vertex of the whole graph, its number here. `names` is the
    converse: for each vertex here, the one that the certificate calls it by."""

    adjacent: Array
    known: Knowledge
    stands_for: Array
    names: Array


def is_worth_trying(root: Lessons, colours: int) -> bool:
    vertices = len(root.adjacent)
    return (
        vertices <= _MOST_VERTICES_TO_SPLIT
        and (colours - (root.value or 0)) * vertices <= _MOST_SHORTFALL
    )


def split(root: Lessons, colours: int) -> Turns[Refutation | Array | None]:
    """A refutation or a colouring; or None, if the certificate would be too large."""
    everyone = np.arange(len(root.adjacent))
    waiting = [_Open(root.adjacent, Knowledge(root.pieces, root.weights), everyone, everyone)]
    cases: list[Case] = []
    entries = 0
    while waiting:
        if entries > MOST_TREE_ENTRIES:
            return None
        case = waiting.pop()
        lessons = yield from Lessons.begin(case.adjacent, root.course, case.known)
        if bound := (yield from lessons.refute(colours, colours)):
            cases.append(bound._replace(vertices=case.names[bound.vertices]))
            entries += len(bound.tree) + 2 * len(bound.vertices)
            continue
        solution = yield from lessons.solution()
        if solution.value > colours + TOLERANCE:
            return None
        pieces, z = lessons.pieces[solution.z > TOLERANCE], solution.z[solution.z > TOLERANCE]
        if len(pieces) <= colours:
            return pieces.argmax(axis=0)[case.stands_for]
        u, v = _undecided_pair(case.adjacent, pieces, z)
        cases.append((int(case.names[u]), int(case.names[v])))
        case = case._replace(known=lessons.knowledge(solution))
        waiting += [_apart(case, u, v), _merged(case, u, v)]
    return Refutation(colours, cases)


def _undecided_pair(adjacent: Array, pieces: Array, z: Array) -> tuple[int, int]:
    """Two vertices that some pieces in use have together, and others apart."""
    together = (pieces.T * z) @ pieces
    apart = np.maximum.outer(together.diagonal(), together.diagonal()) - together
    degrees = (1.0 + adjacent.sum(axis=1)) ** _POWER_OF_THE_DEGREES
    doubt = np.minimum(together, apart)
    score = np.where(doubt > TOLERANCE / 2, doubt, 0) * np.outer(degrees, degrees)
    return divmod(int(score.argmax()), len(adjacent))


def _apart(case: _Open, u: int, v: int) -> _Open:
    adjacent = case.adjacent.copy()
    adjacent[u, v] = adjacent[v, u] = True
    return case._replace(adjacent=adjacent)


def _merged(case: _Open, u: int, v: int) -> _Open:
    """Vertex u takes over v's neighbours and weight."""
    adjacent, weights = case.adjacent.copy(), case.known.weights.copy()
    adjacent[u] = adjacent[:, u] = adjacent[u] | adjacent[v]
    weights[u] += weights[v]
    is_kept = np.arange(len(adjacent)) != v
    number = is_kept.cumsum() - 1
    number[v] = number[u]
    return _Open(
        adjacent[np.ix_(is_kept, is_kept)],
        case.known._replace(weights=weights).among(is_kept),
        number[case.stands_for],
        case.names[is_kept],
    )
