from itertools import combinations

import numpy as np
import pytest

import satl0
from satl0.formula.graph import Graph
from satl0.reduction.colouring import colouring_cnf

PATH = Graph.of_pairs(3, np.array([[0, 1], [2, 1]]))


def test_the_clauses_come_by_vertex_then_by_edge():
    plain = [[1, 2], [3, 4], [5, 6], [-1, -3], [-2, -4], [-3, -5], [-4, -6]]
    assert colouring_cnf(PATH, 2).clauses == plain
    assert colouring_cnf(PATH, 2, at_most_one=True).clauses == [
        *plain,
        *([-1, -2], [-3, -4], [-5, -6]),
    ]


@pytest.mark.parametrize("colours", [1, 2, 3, 4])
def test_with_at_most_one_a_cycle_has_as_many_models_as_colourings(colours):
    cycle = Graph.of_pairs(5, np.array([(v, (v + 1) % 5) for v in range(5)]))
    formula = colouring_cnf(cycle, colours, at_most_one=True)
    assert satl0.count(formula).count == (colours - 1) ** 5 - (colours - 1)


def test_graphs_without_edges_vertices_or_colours():
    assert colouring_cnf(Graph.of_pairs(2, np.array([])), 2).clauses == [[1, 2], [3, 4]]
    assert colouring_cnf(Graph.of_pairs(0, np.array([])), 3, at_most_one=True).clauses == []
    assert colouring_cnf(PATH, 0).clauses == [[], [], []]


def test_a_formula_beyond_memory_is_refused_before_it_is_built():
    complete = Graph.of_pairs(100, np.array(list(combinations(range(100), 2))))
    with pytest.raises(satl0.InputError, match=r"1,000,000 colours.*above the limit"):
        colouring_cnf(complete, 1_000_000)
    with pytest.raises(satl0.InputError, match="above the limit"):
        colouring_cnf(PATH, 100_000, at_most_one=True)
