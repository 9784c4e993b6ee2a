"""A graph's CNF: its models are the colourings with so many colours."""

from math import comb

import numpy as np

from satl0.base.errors import InputError
from satl0.base.wording import counted
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.graph import Graph, colour_variables
from satl0.formula.limits import MAX_COLOURING_LITERALS
from satl0.formula.rows import Rows


def colouring_cnf(graph: Graph, colours: int, *, at_most_one: bool = False) -> Formula:
    """First a clause for each vertex, which gives it a colour. Then, edge after edge, a clause for
    each colour, which keeps it from one of the two ends.

    A model may give a vertex several colours, any of which will do. With `at_most_one`, last come
    the clauses that forbid that, one for each vertex and pair of colours.
    """
    vertices, colours = int(graph.vertices), int(colours)  # NumPy's integers could overflow
    on_edges = len(graph.edges) * colours
    pairs = on_edges + (vertices * comb(colours, 2) if at_most_one else 0)
    size = vertices * colours + 2 * pairs
    if size > MAX_COLOURING_LITERALS:
        raise InputError(
            f"with {counted(colours, 'colours')}, the graph's CNF would have {size:,} literals, "
            f"above the limit of {MAX_COLOURING_LITERALS:,}"
        )
    variables = colour_variables(vertices, colours)
    literals = np.empty(size, np.int32)  # filled in place, since a copy may take a gigabyte
    literals[: variables.size] = variables.ravel()
    binary, negated = literals[variables.size :].reshape(pairs, 2), -variables
    for side in (0, 1):
        binary[:on_edges, side] = negated[graph.edges[:, side]].ravel()
    if pairs > on_edges:
        for side, columns in enumerate(np.triu_indices(colours, 1)):
            binary[on_edges:, side] = negated[:, columns].ravel()
    starts = np.append(np.arange(vertices) * colours, np.arange(variables.size, size + 1, 2))
    return Formula.of_blocks([Block(Kind.CLAUSE, Rows(literals, starts))], variables.size)
