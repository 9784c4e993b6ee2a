"""Have PySAT confirm a colouring of a graph, or that there is none."""

from math import comb

import numpy as np

from satl0.base.arrays import Array
from satl0.base.wording import counted
from satl0.checker.model import confirms
from satl0.formula.formula import Formula
from satl0.formula.graph import Graph, colour_variables
from satl0.formula.rows import Rows


def colouring_error(graph: Graph, colouring: Array) -> str | None:
    """Why these colours, an integer for each vertex, are no colouring; None if PySAT confirms them.

    Messages number the vertices from 1.
    """
    colouring = np.asarray(colouring)
    if colouring.ndim != 1 or (colouring.size and colouring.dtype.kind not in "iu"):
        return "it is not a list of integers"
    if len(colouring) != graph.vertices:
        given = counted(len(colouring), "vertices", "vertex")
        return f"it colours {given}, but the graph has {graph.vertices:,}"
    if confirms(*_clauses_at_risk(graph, colouring)):
        return None
    ends = colouring[graph.edges]
    for first, second in graph.edges[ends[:, 0] == ends[:, 1]][:1] + 1:
        return f"both ends of the edge {first} {second} have the same colour"
    return "PySAT rejects it"


def precoloured_cnf(graph: Graph, colours: int, clique: Array) -> Formula:
    """The checker's own CNF of the question, for a second opinion on "too few colours".

    If the `clique` is one, its vertices get the first colours, as they can in any colouring.
    """
    has = colour_variables(graph.vertices, colours)
    clauses = Rows.from_table(has) + Rows.from_table(
        -has[graph.edges].transpose(0, 2, 1).reshape(-1, 2)
    )
    edges_within = np.isin(graph.edges, clique).all(axis=1).sum()
    if len(clique) <= colours and edges_within == comb(len(clique), 2):
        clauses += Rows.from_table(has[clique, np.arange(len(clique))][:, None])
    return Formula(clauses)


def in_order_of_vertices(graph: Graph, vertices: Array, colours: Array) -> Array | str:
    """The colouring that gives these vertices, from 1, these colours; or why there is none."""
    for vertex in vertices[(vertices < 1) | (vertices > graph.vertices)][:1]:
        return f"it colours vertex {vertex}, but the graph's are numbered 1 to {graph.vertices}"
    for place in np.flatnonzero(np.bincount(vertices - 1, minlength=graph.vertices) == 0)[:1]:
        return f"vertex {place + 1} has no colour"
    colouring = np.empty(graph.vertices, colours.dtype)
    colouring[vertices - 1] = colours
    for vertex in vertices[colouring[vertices - 1] != colours][:1]:
        return f"vertex {vertex} has two colours"
    return colouring


def _clauses_at_risk(graph: Graph, colouring: Array) -> tuple[Formula, Array]:
    """The clauses of the graph's CNF that could be false, and the variables that are true.

    An edge has a clause for each colour: "the first end lacks it, or the second does". All but the
    one for the first end's own colour hold already.
    """
    colour = np.unique(colouring, return_inverse=True)[1].astype(np.int64)
    # A statement "this vertex has this colour" is one integer, with the colour in its high half.
    true = (colour << 32) + np.arange(graph.vertices)
    at_risk = (colour[graph.edges[:, :1]] << 32) + graph.edges
    variables = np.unique(np.append(true, at_risk), return_inverse=True)[1] + 1
    clauses = Rows.from_table(-variables[graph.vertices :].reshape(-1, 2))
    return Formula(clauses), variables[: graph.vertices]
