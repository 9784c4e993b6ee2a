"""An undirected graph, as flat arrays."""

from typing import NamedTuple

import numpy as np

from satl0.base.arrays import Array, distinct


class Graph(NamedTuple):
    """The vertices are 0 to `vertices` - 1. Each row of `edges` has a lower and a higher one. The
    rows are sorted, and none is repeated. `warnings` are the reader's."""

    vertices: int
    edges: Array
    warnings: tuple[str, ...] = ()

    @classmethod
    def of_pairs(cls, vertices: int, pairs: Array) -> "Graph":
        """The pairs may come in any order, either way round, and often. None may be a loop."""
        ends = np.asarray(pairs, np.int64).reshape(-1, 2).T
        keys = distinct((np.minimum(*ends) << 32) + np.maximum(*ends))
        edges = np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1).astype(np.int32)
        return cls(vertices, edges)

    @property
    def is_cliques(self) -> bool:
        """Whether, in each connected part, all vertices are neighbours."""
        lower, higher = self.edges.T
        lowest = np.arange(self.vertices)
        np.minimum.at(lowest, higher, lower)
        sizes = np.bincount(lowest)
        return bool(
            (lowest[lower] == lowest[higher]).all() and sizes @ (sizes - 1) == 2 * len(lower)
        )

    def neighbours(self) -> tuple[Array, Array]:
        """Vertex v has the neighbours `listed[starts[v] : starts[v + 1]]`. Gives both arrays."""
        ends = self.edges.ravel()
        listed = self.edges[:, ::-1].ravel()[np.argsort(ends, kind="stable")]
        return np.append(0, np.bincount(ends, minlength=self.vertices).cumsum()), listed

    def among(self, vertices: Array) -> "Graph":
        """The edges between these vertices, of which the i-th becomes vertex i."""
        number = np.full(self.vertices, -1)
        number[vertices] = np.arange(len(vertices))
        pairs = number[self.edges]
        return Graph.of_pairs(len(vertices), pairs[(pairs >= 0).all(axis=1)])

    def matrix(self) -> Array:
        """For each two vertices, whether they are neighbours."""
        adjacent = np.zeros((self.vertices, self.vertices), bool)
        adjacent[self.edges[:, 0], self.edges[:, 1]] = True
        return adjacent | adjacent.T


def colour_variable(vertex: Array, colour: Array, colours: int) -> Array:
    """For each pair, the variable that says "the vertex has the colour" in a graph's CNF."""
    return vertex.astype(np.int64) * colours + colour + 1


def colour_variables(vertices: int, colours: int) -> Array:
    """All of them, by vertex and colour."""
    table = colour_variable(np.arange(vertices)[:, None], np.arange(colours), colours)
    return table.astype(np.int32)
