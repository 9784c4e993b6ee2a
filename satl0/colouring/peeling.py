"""Set aside the vertices that can always be coloured last.

With k colours, a vertex with fewer than k neighbours always has a colour left. Removing it may
leave more such vertices. What remains is the *heart* of the graph, and only that needs a search.
"""

from collections.abc import Iterator

import numpy as np

from satl0.base.arrays import Array, grouped
from satl0.colouring.peeling_kernel import colour_greedily, peel
from satl0.formula.graph import Graph
from satl0.structure.forests import spanning_forest

NO_COLOUR = -1


class Peeling:
    def __init__(self, graph: Graph) -> None:
        self.graph, self._neighbours = graph, graph.neighbours()
        removed, self._depth = peel(*self._neighbours)
        self._innermost_first = removed[::-1].copy()
        self._in_heart: tuple[Array, Array] | None = None

    def heart(self, colours: int) -> Array:
        """Its vertices. Those that peeling removes last come first: they are the densest part."""
        return self._innermost_first[: np.count_nonzero(self._depth >= colours)]

    def neighbours_in_heart(self, colours: int) -> tuple[Array, Array]:
        """The latest are kept, since many numbers of colours may have the same heart."""
        heart = self.heart(colours)
        if self._in_heart is None or len(self._in_heart[0]) != len(heart) + 1:
            self._in_heart = self.graph.among(heart).neighbours()
        return self._in_heart

    def completed(self, vertices: Array, colouring: Array) -> Array:
        """Extend a colouring of these vertices greedily to the whole graph.

        If they are the heart for k colours, and have no more than k, the rest need no further one.
        """
        whole = np.full(self.graph.vertices, NO_COLOUR, np.int32)
        whole[vertices] = colouring
        colour_greedily(*self._neighbours, self._innermost_first, whole)
        return whole

    def greedy_colouring(self) -> Array:
        return self.completed(none := np.zeros(0, int), none)


def part_numbers(graph: Graph) -> Array:
    """For each vertex, its connected part. The parts are in the order of their first vertices."""
    _, roots = spanning_forest(graph.vertices, *graph.edges.T)
    _, first_vertices, by_root = np.unique(roots, return_index=True, return_inverse=True)
    return first_vertices.argsort().argsort()[by_root]


def connected_parts(graph: Graph) -> Iterator[tuple[Array, Graph]]:
    """Each part's vertices, in rising order, and the graph among them."""
    part = part_numbers(graph)
    count, number = int(part.max(initial=-1)) + 1, np.zeros(graph.vertices, np.int32)
    edges_by_part = grouped(part[graph.edges[:, 0]], count)
    for vertices, edges in zip(grouped(part, count), edges_by_part, strict=True):
        number[vertices] = np.arange(len(vertices))
        yield vertices, Graph(len(vertices), number[graph.edges[edges]])
