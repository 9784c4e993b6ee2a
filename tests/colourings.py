"""Graphs, and their colourings as CNF in disguise."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import default_rng
from pysat.card import CardEnc, EncType

from satl0.formula.formula import Formula
from satl0.formula.graph import Graph, colour_variables

# "native" states each vertex as an exactly-one constraint. The last three are PySAT's encodings.
AT_MOST_ONE = (None, "pairwise", "native", "seqcounter", "ladder", "bitwise")


class Disguised(NamedTuple):
    formula: Formula
    literals: np.ndarray  # literals[v, c] is true if vertex v has colour c


def random_graph(vertices, density, seed=0, *, colourable_with=None):
    """With `colourable_with`, giving each vertex its number modulo that is a proper colouring."""
    pairs = np.transpose(np.triu_indices(vertices, 1))
    if colourable_with:
        pairs = pairs[(pairs[:, 1] - pairs[:, 0]) % colourable_with != 0]
    return Graph.of_pairs(vertices, pairs[default_rng(seed).random(len(pairs)) < density])


def complete_graph(vertices):
    return Graph.of_pairs(vertices, list(combinations(range(vertices), 2)))


def side_by_side(*graphs):
    offsets = np.cumsum([0] + [graph.vertices for graph in graphs])
    edges = [graph.edges + offset for graph, offset in zip(graphs, offsets, strict=False)]
    return Graph.of_pairs(int(offsets[-1]), np.concatenate(edges))


def disguised_colouring(
    graph, colours, seed=0, *, at_most_one="pairwise", extra=(), repeated=0.0, highest=None
):
    """The variables are renamed and negated, and the clauses and their literals shuffled.

    `extra` clauses are written in the names of `colour_variables`, and may use higher variables
    too. `repeated` is the share of clauses that come twice. `highest` spreads the variables' new
    numbers up to it.
    """
    rng, plain = default_rng(seed), colour_variables(graph.vertices, colours)
    rows, extra = plain.tolist(), [[int(literal) for literal in clause] for clause in extra]
    top = max([plain.size] + [abs(literal) for clause in extra for literal in clause])
    clauses = (-plain[graph.edges].transpose(0, 2, 1).reshape(-1, 2)).tolist() + extra
    if at_most_one != "native":
        clauses += rows
    if at_most_one == "pairwise":
        clauses += [[-a, -b] for row in rows for a, b in combinations(row, 2)]
    elif at_most_one not in (None, "native"):
        for row in rows:
            encoded = CardEnc.atmost(row, 1, top_id=top, encoding=getattr(EncType, at_most_one))
            clauses += encoded.clauses
            top = max(top, encoded.nv)
    clauses += [clause for clause in clauses if rng.random() < repeated]

    new_names = (rng.choice(highest or top, top, replace=False) + 1) * rng.choice([-1, 1], top)
    renamed = np.concatenate([[0], new_names, -new_names[::-1]])  # negative indices wrap round

    def disguise(lists):
        return [rng.permutation(renamed[lists[i]]).tolist() for i in rng.permutation(len(lists))]

    formula = Formula(disguise(clauses), disguise(rows) if at_most_one == "native" else ())
    return Disguised(formula, renamed[plain])


def precolouring(graph, colours, clique):
    """Units that give the i-th of these vertices colour i."""
    plain = colour_variables(graph.vertices, colours)
    return [[plain[vertex, colour]] for colour, vertex in enumerate(clique)]


def symmetry_breaking(graph, colours):
    """Van Gelder's clauses: one of the first vertices has a colour only if an earlier vertex has
    the colour before it."""
    plain = colour_variables(graph.vertices, colours)
    first = range(min(graph.vertices, colours + 1))
    return [[-plain[v, c], *plain[:v, c - 1]] for v in first for c in range(1, colours)]


def random_clauses(variables, count, width, seed=0, *, negated=0.5):
    """Over these variables, of which each is negated with the given probability."""
    rng, variables = default_rng(seed), np.ravel(variables)
    signs = np.where(rng.random((count, width)) < negated, -1, 1)
    return [(rng.choice(variables, width, replace=False) * row).tolist() for row in signs]


def twisted_pairs(graph, colours, count, seed=0):
    """For some vertices u and v that are no neighbours, colour c of u excludes c + 1 of v."""
    plain = colour_variables(graph.vertices, colours)
    strangers = np.argwhere(np.triu(~graph.matrix(), 1))
    return [
        [-plain[u, c], -plain[v, (c + 1) % colours]]
        for u, v in default_rng(seed).permutation(strangers)[:count]
        for c in range(colours)
    ]
