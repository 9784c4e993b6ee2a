"""The graph that a caller of `satl0.colour` means, and the caller's own name for each vertex."""

import math
import os
import reprlib
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import Any

import numpy as np

from satl0.base.errors import InputError
from satl0.formats.graph import read_graph
from satl0.formula.graph import Graph
from satl0.runtime.deadline import Deadline

_PAIRS = 'pairs of vertices, such as [("a", "b"), ("b", "c")]'


def as_graph(given: Any, deadline: Deadline) -> tuple[Graph, Sequence[Hashable]]:
    """Vertices are numbered in the order in which they first occur."""
    if isinstance(given, str | os.PathLike) or callable(getattr(given, "read", None)):
        graph = read_graph(given, deadline)
        return graph, range(1, graph.vertices + 1)
    numbers: dict[Hashable, int] = {}
    if has_nodes := hasattr(given, "nodes") and hasattr(given, "edges"):
        for vertex in _items(given.nodes, "the graph's nodes", "a collection of vertices"):
            _number(vertex, numbers)
        edges = _items(given.edges, "the graph's edges", _PAIRS)
    else:
        edges = _items(given, "the graph", _PAIRS)
    ends: list[int] = []
    for edge in deadline.watching(edges):
        first, second = _pair(edge, may_have_key=has_nodes)
        ends += _number(first, numbers), _number(second, numbers)
        if ends[-1] == ends[-2]:
            raise InputError(
                f"vertex {_shown(first)} is joined to itself, and no colouring can exist with such "
                "a loop; if it is a slip, leave it out"
            )
    if any(isinstance(vertex, float) and math.isnan(vertex) for vertex in numbers):
        raise InputError("nan can't be a vertex; leave out the edges that lack an end")
    return Graph.of_pairs(len(numbers), np.array(ends, np.int64)), list(numbers)


def _items(values: Any, what: str, wanted: str) -> Iterator[Any]:
    """Refuses what Python would iterate into something that the caller didn't mean."""
    refusal = f"{what} must be {wanted}, not"
    # NetworkX's views are mappings too, but they are also sets of what is wanted.
    if wanted == _PAIRS and isinstance(values, Mapping) and not isinstance(values, Set):
        raise InputError(
            f"{refusal} a dict; for lists of neighbours, "
            "write [(u, v) for u in neighbours for v in neighbours[u]]"
        )
    try:
        return _in_order(values)
    except TypeError:
        raise InputError(f"{refusal} {_shown(values)}") from None


def _in_order(values: Any) -> Iterator[Any]:
    if isinstance(values, str | bytes | bytearray):
        raise TypeError
    if isinstance(values, set | frozenset):  # their own order changes from run to run
        return iter(sorted(values, key=_sort_key))
    return iter(values.tolist() if isinstance(values, np.ndarray) else values)


def _sort_key(value: object) -> str:
    is_set = isinstance(value, frozenset)
    return repr(list(_in_order(value)) if is_set else value)


def _pair(edge: Any, may_have_key: bool) -> Sequence[Any]:
    """A multigraph's edge has a third entry, which tells it from the others between its ends."""
    if type(edge) in (tuple, list):
        entries = edge
    else:
        try:
            entries = [] if isinstance(edge, Mapping) else list(islice(_in_order(edge), 4))
        except TypeError:
            entries = []
    if len(entries) == 2 or (may_have_key and len(entries) == 3):
        return entries[:2]
    raise InputError(f"the graph must hold {_PAIRS}, but {_shown(edge)} is no pair")


def _number(vertex: Any, numbers: dict[Hashable, int]) -> int:
    try:
        return numbers.setdefault(vertex, len(numbers))
    except TypeError:
        raise InputError(
            f"a vertex must be hashable, such as a number or a string, not {_shown(vertex)}"
        ) from None


def _shown(value: object) -> str:
    return " ".join(reprlib.repr(value).split())
