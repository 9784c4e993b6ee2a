from itertools import product

import numpy as np
import pytest

import satl0
from satl0.checker import colouring
from satl0.checker.colouring import colouring_error, precoloured_cnf
from satl0.formula.graph import Graph

PAW = Graph.of_pairs(5, np.array([[0, 1], [1, 2], [2, 0], [2, 3]]))


def test_it_accepts_the_colourings_and_nothing_else():
    for colours in product((-7, 0, 2**40), repeat=5):
        is_proper = all(colours[u] != colours[v] for u, v in PAW.edges)
        assert (colouring_error(PAW, np.array(colours)) is None) == is_proper


@pytest.mark.parametrize(
    ("colours", "error"),
    [
        ([0, 1, 2, 2, 0], "both ends of the edge 3 4 have the same colour"),
        ([0, 1, 2, 0], "it colours 4 vertices, but the graph has 5"),
        ([0, 1, 2, 0, 0.5], "it is not a list of integers"),
    ],
)
def test_it_says_what_is_wrong(colours, error):
    assert colouring_error(PAW, np.array(colours)) == error


@pytest.mark.parametrize("vertices", [0, 3])
def test_without_edges_any_colours_will_do(vertices):
    assert colouring_error(Graph.of_pairs(vertices, np.array([])), np.zeros(vertices, int)) is None


def test_pysat_has_the_last_word(monkeypatch):
    monkeypatch.setattr(colouring, "confirms", lambda *_: False)
    assert colouring_error(PAW, np.array([0, 1, 2, 0, 0])) == "PySAT rejects it"


@pytest.mark.parametrize(("clique", "units"), [([0, 1], 2), ([0, 2], 0), ([1, 1], 0)])
def test_only_a_true_clique_is_precoloured_for_the_second_opinion(clique, units):
    """Two colours for the ends of this path would wrongly refute it."""
    path = Graph.of_pairs(3, [(0, 1), (1, 2)])
    formula = precoloured_cnf(path, 2, np.array(clique))
    assert (formula.clauses.widths == 1).sum() == units
    assert satl0.solve(formula, method="cdcl").status == "SATISFIABLE"
