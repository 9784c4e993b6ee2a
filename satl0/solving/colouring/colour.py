"""`satl0.colour`."""

import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from satl0.base.errors import OutOfTime
from satl0.base.files import FilePath
from satl0.base.opening import Source
from satl0.base.seeds import Seed
from satl0.base.status import Stop
from satl0.runtime.deadline import Deadline, require_seconds
from satl0.solving.answer import PartlyWritten
from satl0.solving.colouring.given import as_graph
from satl0.solving.colouring.result import Colouring
from satl0.solving.colouring.run import Run


class NodesAndEdges(Protocol):
    """A graph as NetworkX has it."""

    @property
    def nodes(self) -> Any: ...

    @property
    def edges(self) -> Any: ...


def colour(
    graph: Iterable[Iterable[Hashable]] | NodesAndEdges | Source,
    colours: int | None = None,
    *,
    time: float | None = None,
    jobs: int | None = None,
    seed: Seed = 0,
    proof: FilePath | None = None,
) -> Colouring:
    """Colour a graph with at most so many `colours`, or else with the fewest.

    `graph` is pairs of hashable vertices, an object with `.nodes` and `.edges`, or a DIMACS file.
    After `time` seconds the result has the best bounds so far. `proof` names a file for the lower
    bound's certificate. If that can't be written in the end, the error's `answer` has the result.
    Ctrl-C raises KeyboardInterrupt.

    The result's `colouring` maps the caller's own vertices to colours from 1. Pairs may be a list,
    a generator or an array with two columns, and give only the vertices that are on an edge. A file
    may be a path or an open file. A loop, a dict or an edge that is no pair raises InputError.

    A proof numbers the vertices from 1 in the order in which they first occur, which is the order
    of `colouring`. None is written for a bound of 0 or 1, for one from CDCL, or if the `colours`
    will do. The result's `warnings` then say so.
    """
    deadline = Deadline.after(require_seconds(time))
    source = graph if isinstance(graph, str | os.PathLike) else None
    run = Run(colours, jobs=jobs, seed=seed, proof=proof, source=source)
    vertices: Sequence[Hashable] = ()
    stopped = None
    try:
        numbered, vertices = as_graph(graph, deadline)
        run.search(numbered, deadline)
    except OutOfTime:
        stopped = Stop.TIME_LIMIT

    def with_colouring(result: Colouring) -> Colouring:
        if result.upper is None or run.bounds.upper is None:
            return result
        from_one = (run.bounds.upper.colouring.astype(int) + 1).tolist()
        return replace(result, colouring=dict(zip(vertices, from_one, strict=True)))

    try:
        return with_colouring(run.conclude(run.bounds, stopped))
    except PartlyWritten as error:
        error.answer = with_colouring(error.answer)
        raise
