"""Read a `colouring` step, and go through its cases. `rules/colouring.py` specifies them.

The caller supplies the edges, from a formula or from a graph.
"""

from typing import Any, NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.base.stored_fields import items, require
from satl0.checker.facts import AboveLimit, ensure, integers_in
from satl0.checker.weighing import Weighing, check_weighing, read_weighing
from satl0.runtime.deadline import Deadline

MOST_VERTICES = 8192  # with the palette's; a table of their edges takes 64 MB


class Split(NamedTuple):
    vertices: list[int]  # two


class ColourCases(NamedTuple):
    """`rows` has a literal for each vertex and colour.

    Only the edges between vertices that some case names are needed. `named_rows` has those vertices
    that are rows, and `named_colours` the colours of those that are in the palette.
    """

    rows: Array
    cases: list[Split | Weighing]
    named_rows: Array
    named_colours: Array


def read_cases(step: Any, deadline: Deadline) -> ColourCases:
    rows = items(step["vertices"])
    colours = len(integers_in(rows[0]))
    graph_size = len(rows) + colours
    if graph_size > MOST_VERTICES:
        raise AboveLimit(f"more vertices and colours than the limit of {MOST_VERTICES:,}")
    require(all(len(integers_in(row)) == colours for row in rows), "the rows are ragged")
    cases, named = [], set[int]()
    for stored in deadline.watching(items(step["cases"])):
        cases.append(case := _read_case(stored, graph_size))
        named.update(case.vertices)
    require(cases, "there is no case")
    ordered = np.array(sorted(named))
    is_row = ordered < len(rows)
    table = np.array(rows, np.int64)
    return ColourCases(table, cases, ordered[is_row], ordered[~is_row] - len(rows))


def _read_case(case: Any, graph_size: int) -> Split | Weighing:
    if "split" not in case:
        return read_weighing(case, graph_size)
    u, v = integers_in(case["split"])
    require(u != v and 0 <= u < graph_size and 0 <= v < graph_size, "a split has two vertices")
    return Split([u, v])


def check_cases(step: ColourCases, edges: Array, closed: Array | None, deadline: Deadline) -> None:
    """Raises DoesNotFollow unless the cases rule out every colouring.

    `edges` says which two of the named rows are neighbours, and `closed` which of the named colours
    each of them can't have.
    """
    graph = _ChangingGraph(_with_palette(step, edges, closed))
    colours = step.rows.shape[1]
    waiting: list[tuple[int, int, int]] = []  # splits whose second subtree is still to come
    is_finished = False
    for case in deadline.watching(step.cases):
        ensure(not is_finished)
        if isinstance(case, Split):
            u, v = case.vertices
            ensure(not graph.adjacent[u, v])
            waiting.append((u, v, graph.changes))
            graph.share_neighbours(u, v)
            continue
        check_weighing(case, graph.adjacent, colours, deadline)
        if waiting:
            u, v, changes = waiting.pop()
            graph.go_back_to(changes)
            graph.join(u, v)
        else:
            is_finished = True
    ensure(is_finished)


def _with_palette(step: ColourCases, edges: Array, closed: Array | None) -> Array:
    """For each two vertices, by the step's numbers, whether they are neighbours."""
    rows, colours = step.rows.shape
    named, palette = step.named_rows, rows + step.named_colours
    adjacent = np.zeros((rows + colours, rows + colours), bool)
    for vertex, is_neighbour in zip(named, edges, strict=True):  # quicker than all at once
        adjacent[vertex, named[is_neighbour]] = True
    adjacent[np.ix_(palette, palette)] = True
    adjacent[palette, palette] = False
    if closed is not None:
        adjacent[np.ix_(named, palette)] = closed
        adjacent[np.ix_(palette, named)] = closed.T
    return adjacent


class _ChangingGraph:
    """It remembers only the edges that it gains, so a long chain of splits takes little memory."""

    def __init__(self, adjacent: Array) -> None:
        self.adjacent = adjacent
        self._gained: list[tuple[int, int | Array]] = []

    @property
    def changes(self) -> int:
        return len(self._gained)

    def join(self, vertex: int, strangers: int | Array) -> None:
        """They must not be its neighbours yet, or going back would take those edges away."""
        self._gained.append((vertex, strangers))
        self._set(vertex, strangers, True)

    def share_neighbours(self, u: int, v: int) -> None:
        for taker, giver in ((u, v), (v, u)):
            [new] = (self.adjacent[giver] & ~self.adjacent[taker]).nonzero()
            if len(new):
                self.join(taker, new.astype(np.min_scalar_type(MOST_VERTICES)))

    def go_back_to(self, changes: int) -> None:
        while len(self._gained) > changes:
            self._set(*self._gained.pop(), False)

    def _set(self, vertex: int, others: int | Array, are_neighbours: bool) -> None:
        self.adjacent[vertex, others] = self.adjacent[others, vertex] = are_neighbours
