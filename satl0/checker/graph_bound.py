"""Check a lower bound on the colours that a graph needs, as `rules/colouring.py` specifies it.

The certificate is about the graph's CNF, which can be too large to build. So the graph itself
answers the questions that the rule `colouring` would ask of that formula.
"""

import numpy as np

from satl0.base.arrays import Array
from satl0.checker.certificate import STEP_FAULTS, fault_in_words
from satl0.checker.colour_cases import check_cases, read_cases
from satl0.checker.facts import ensure
from satl0.formula.graph import Graph
from satl0.proof.certificate import Certificate, rule_of
from satl0.runtime.deadline import NEVER, Deadline


def certified_colours(
    graph: Graph, certificate: Certificate, deadline: Deadline = NEVER
) -> int | str:
    """How many colours the certificate shows the graph to need, or why it is invalid."""
    if [rule_of(step) for step in certificate.steps] != ["colouring"]:
        return "a graph's certificate must be a single step with the rule colouring"
    try:
        cases = read_cases(certificate.steps[0], deadline)
        colours = cases.rows.shape[1]
        ensure(cases.rows.min() >= 1 and int(cases.rows.max()) <= graph.vertices * colours)
        vertex, colour = np.divmod(cases.rows - 1, colours)  # undoes `colour_variables`
        # The CNF has a row as a clause if it is all the variables of one vertex.
        ensure((vertex == vertex[:, :1]).all() and (np.sort(colour) == np.arange(colours)).all())
        named = cases.named_rows
        edges = _joined(graph, vertex[named, 0]) & _in_the_same_order(colour[named])
        check_cases(cases, edges, closed=None, deadline=deadline)
    except STEP_FAULTS as fault:
        return f"step 1 {fault_in_words(fault, premise='graph')}"
    return int(colours) + 1


def _joined(graph: Graph, vertices: Array) -> Array:
    """For each two of these vertices, which may repeat, whether the graph has an edge."""
    different, place = np.unique(vertices, return_inverse=True)
    return graph.among(different).matrix()[np.ix_(place, place)]


def _in_the_same_order(colours: Array) -> Array:
    """For each two rows, whether they are equal. An edge's clauses pair only equal colours."""
    numbers: dict[bytes, int] = {}
    order = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in colours])
    return order[:, None] == order
