"""The two bounds that need no linear program: a large clique, and a cycle of odd length."""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array, distinct
from satl0.colouring.guessing import Guessing
from satl0.colouring.weighing import WeightBound
from satl0.formula.graph import Graph
from satl0.runtime.turns import Turns

_VERTICES_SEARCHED = 2000  # for a clique; the search keeps a matrix of them
_VERTICES_FOR_A_ROUND = 100  # the search gets one more round for each so many vertices
_LONGEST_CYCLE = 8000  # keeps a certificate within the checker's limit on vertices


class CliqueSearch:
    """It looks among the graph's first vertices, and can be left and taken up again.

    A clique is a piece of the graph that has just the missing edges.
    """

    def __init__(self, graph: Graph, rng: Generator) -> None:
        self.largest: Array = graph.edges[0]
        self._graph, self._rng = graph, rng
        self._among = distinct(
            np.append(np.arange(graph.vertices)[:_VERTICES_SEARCHED], self.largest)
        )
        self._rounds = 1 + len(self._among) // _VERTICES_FOR_A_ROUND
        self._guessing: Guessing | None = None
        self._latest: Array | None = None

    def search(self, enough: int) -> Turns[None]:
        """Until its rounds are over, or the `largest` has so many vertices."""
        while self._rounds and len(self.largest) < enough:
            if self._guessing is None:
                adjacent = self._graph.among(self._among).matrix()
                self._guessing = Guessing(
                    ~(adjacent | np.eye(len(adjacent), dtype=bool)), self._rng
                )
            found = yield from self._guessing.heavy_pieces(np.ones(len(self._among)), self._latest)
            self._latest, self._rounds = found, self._rounds - 1
            self.largest = max(
                self.largest, self._among[found[found.sum(axis=1).argmax()]], key=len
            )
        if not self._rounds:
            self._guessing = self._latest = None

    def bound(self, most: int) -> WeightBound:
        """For `most` colours, or else for as many as the clique rules out."""
        clique = self.largest[: most + 1]
        return WeightBound(len(clique) - 1, clique, np.ones(len(clique), int), np.zeros(1, int))


def odd_cycle_bound(graph: Graph) -> WeightBound | None:
    """Two colours can't alternate round a cycle of odd length. The graph must be connected."""
    if (cycle := _odd_cycle(graph, 0)) is None:
        return None
    # The tree below needs a cycle with no chord. Any chord gives a shorter odd cycle.
    while len((among := graph.among(cycle)).edges) > len(cycle):
        cycle = cycle[_odd_cycle(among, int(np.bincount(among.edges.ravel()).argmax()))]
    if len(cycle) > _LONGEST_CYCLE:
        return None
    # With the first vertex and without it, the candidates are a path, which falls into pairs.
    return WeightBound(2, cycle, np.ones(len(cycle), int), np.array([1, 0, 0]))


def _odd_cycle(graph: Graph, root: int) -> Array | None:
    """Its vertices in order. Breadth-first search meets it as an edge within one layer."""
    starts, listed = (array.tolist() for array in graph.neighbours())
    depth, parent, reached = {root: 0}, {root: root}, [root]
    for vertex in reached:
        for other in listed[starts[vertex] : starts[vertex + 1]]:
            if other not in depth:
                depth[other], parent[other] = depth[vertex] + 1, vertex
                reached.append(other)
            elif depth[other] == depth[vertex]:
                one_side, other_side = [vertex], [other]
                while one_side[-1] != other_side[-1]:
                    one_side.append(parent[one_side[-1]])
                    other_side.append(parent[other_side[-1]])
                return np.array(one_side + other_side[-2::-1])
    return None
