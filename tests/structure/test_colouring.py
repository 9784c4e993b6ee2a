import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from numpy.random import default_rng

from satl0 import Formula
from satl0.formula.graph import Graph, colour_variables
from satl0.formula.limits import MAX_VARIABLES
from satl0.structure.colouring import find_colouring
from satl0.structure.found import Structure
from tests.colourings import (
    AT_MOST_ONE,
    complete_graph,
    disguised_colouring,
    precolouring,
    random_clauses,
    random_graph,
    side_by_side,
    symmetry_breaking,
    twisted_pairs,
)
from tests.hard_formulas import pigeons
from tests.helpers import random_formula

GRAPH = random_graph(24, 0.4)
TRIANGLE = complete_graph(3)


def path(vertices):
    return Graph.of_pairs(vertices, [(v, v + 1) for v in range(vertices - 1)])


def assert_sound(formula, form):
    """All that `ColouringForm` promises, from the constraints one by one."""
    rows = form.literals.tolist()
    clauses = [tuple(sorted({*c} if len({*c}) <= 2 else c)) for c in formula.clauses]
    stated, known = [tuple(sorted(row)) for row in formula.exactly_one], set(clauses)
    vertex_rows = {tuple(sorted(row)) for row in rows}
    assert form.literals.dtype == np.int32 and form.literals.shape[1] >= 2
    assert vertex_rows <= known | set(stated)
    assert len({abs(literal) for row in rows for literal in row}) == form.literals.size

    def edge_clauses(u, v):
        return {tuple(sorted([-a, -b])) for a, b in zip(rows[u], rows[v], strict=True)}

    edges = [[u, v] for u, v in combinations(range(len(rows)), 2) if edge_clauses(u, v) <= known]
    assert edges and form.graph.edges.tolist() == edges and form.graph.vertices == len(rows)

    for row, allowed in zip(rows, form.allowed.tolist(), strict=True):
        left = [literal for literal in row if (literal,) in known][:1] or row
        assert allowed == [literal in left and (-literal,) not in known for literal in row]

    explained = vertex_rows.union(*(edge_clauses(u, v) for u, v in edges))
    explained |= {tuple(sorted([-a, -b])) for row in rows for a, b in combinations(row, 2)}
    explained |= {(sign * literal,) for row in rows for literal in row for sign in (1, -1)}
    covered = sum(c in explained for c in clauses) + sum(row in vertex_rows for row in stated)
    assert form.covered == covered


def assert_found(graph, disguised, *, other_vertices=False):
    """The planted graph, up to the names of the vertices and the colours."""
    form = find_colouring(disguised.formula)
    assert_sound(disguised.formula, form)
    number = {frozenset(row): vertex for vertex, row in enumerate(form.literals.tolist())}
    planted = [number[frozenset(row)] for row in disguised.literals.tolist()]
    assert form.graph.among(np.array(planted)).edges.tolist() == graph.edges.tolist()
    assert other_vertices or form.graph.vertices == graph.vertices
    return form


@pytest.mark.parametrize("at_most_one", AT_MOST_ONE)
@pytest.mark.parametrize("colours", [2, 3, 4, 9])
@pytest.mark.parametrize("repeated", [0, 0.5])
def test_a_disguised_colouring_is_found(colours, at_most_one, repeated):
    disguised = disguised_colouring(GRAPH, colours, at_most_one=at_most_one, repeated=repeated)
    form = assert_found(GRAPH, disguised)
    if at_most_one in (None, "pairwise", "native"):
        assert form.covered == disguised.formula.constraints
    assert form.allowed.all()


def test_a_plain_colouring_keeps_its_order():
    plain = colour_variables(GRAPH.vertices, 4)
    edge_clauses = -plain[GRAPH.edges].transpose(0, 2, 1).reshape(-1, 2)
    form = find_colouring(Formula([*plain, *edge_clauses]))
    assert np.array_equal(form.literals, plain)
    assert np.array_equal(form.graph.edges, GRAPH.edges)


@pytest.mark.parametrize("at_most_one", AT_MOST_ONE)
@pytest.mark.parametrize("colours", [3, 5])
def test_a_graph_may_have_many_parts_and_isolated_vertices(colours, at_most_one):
    # A ladder over three colours has a clause that makes as good an isolated vertex.
    isolated = 0 if (colours, at_most_one) == (3, "ladder") else 3
    graph = side_by_side(GRAPH, path(2), Graph.of_pairs(isolated, []), path(70), TRIANGLE)
    assert_found(graph, disguised_colouring(graph, colours, at_most_one=at_most_one))


@pytest.mark.parametrize("at_most_one", [None, "pairwise", "native"])
@pytest.mark.parametrize("seed", range(4))
def test_small_parts_are_found_with_two_colours(at_most_one, seed):
    """A lone edge or vertex can then be read in two ways, which are equally good."""
    graph = side_by_side(path(2), path(3), Graph.of_pairs(2, []), path(2), TRIANGLE)
    formula = disguised_colouring(graph, 2, seed, at_most_one=at_most_one).formula
    form = find_colouring(formula)
    assert_sound(formula, form)
    assert (form.graph.vertices, len(form.graph.edges)) == (graph.vertices, len(graph.edges))
    assert form.covered == formula.constraints


def test_high_variables_take_no_memory():
    disguised = disguised_colouring(GRAPH, 4, highest=MAX_VARIABLES)
    tracemalloc.start()
    try:
        find_colouring(disguised.formula)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < MAX_VARIABLES // 100
    assert_found(GRAPH, disguised)


EXTRAS = {
    "precolouring": lambda plain: precolouring(GRAPH, plain.shape[1], GRAPH.edges[0]),
    "units": lambda plain: random_clauses(plain, 20, 1),
    "symmetry breaking": lambda plain: symmetry_breaking(GRAPH, plain.shape[1]),
    "pairs within a colour": lambda plain: random_clauses(plain[:, 0], 20, 2, negated=1),
    "pairs across colours": lambda plain: random_clauses(plain, 20, 2, negated=1),
    "pairs of mixed sign": lambda plain: random_clauses(plain, 12, 2),
    "rows of mixed sign": lambda plain: random_clauses(plain, 12, plain.shape[1]),
    "rows of colours": lambda plain: random_clauses(plain, 12, plain.shape[1], negated=0),
    "many longer rows": lambda plain: random_clauses(plain, 80, plain.shape[1] + 1, negated=0),
    "twisted pairs": lambda plain: twisted_pairs(GRAPH, plain.shape[1], 4),
}


@pytest.mark.parametrize("at_most_one", [None, "pairwise", "ladder"])
@pytest.mark.parametrize("colours", [2, 3, 6])
@pytest.mark.parametrize("kind", EXTRAS)
def test_extra_clauses_do_not_spoil_the_graph(kind, colours, at_most_one):
    extra = EXTRAS[kind](colour_variables(GRAPH.vertices, colours))
    assert_found(GRAPH, disguised_colouring(GRAPH, colours, at_most_one=at_most_one, extra=extra))


@pytest.mark.parametrize("colours", [2, 3, 6])
def test_clauses_over_other_variables_do_not_spoil_the_graph(colours):
    others = GRAPH.vertices * colours + np.arange(1, 21)
    extra = [clause for width in (2, 3, 4) for clause in random_clauses(others, 30, width)]
    assert_found(GRAPH, disguised_colouring(GRAPH, colours, extra=extra), other_vertices=True)


@pytest.mark.parametrize("crossings", [[(0, 1)], [(0, 1), (1, 2)], [(0, 1), (0, 2), (3, 1)]])
def test_an_edge_is_found_among_other_clauses_between_its_ends(crossings):
    """In a path, no other edge can say which colour is which."""
    graph, plain = path(10), colour_variables(10, 4)
    extra = [[-plain[u, c], -plain[v, d]] for u, v in graph.edges for c, d in crossings]
    assert_found(graph, disguised_colouring(graph, 4, extra=extra))


def test_an_edge_with_two_matchings_is_found():
    plain = colour_variables(2, 3)
    extra = [[-plain[0, 0], -plain[1, 1]], [-plain[0, 1], -plain[1, 0]]]
    assert_found(path(2), disguised_colouring(path(2), 3, extra=extra))


@pytest.mark.parametrize("seed", range(10))
def test_twisted_pairs_do_not_mislabel_a_sparse_graph(seed):
    ring = [(v, (v + step) % 60) for v in range(60) for step in (1, 7)]
    graph = Graph.of_pairs(60, ring)
    extra = twisted_pairs(graph, 4, 3, seed)
    assert_found(graph, disguised_colouring(graph, 4, seed, extra=extra))


def test_units_decide_which_colours_are_allowed():
    graph, plain = complete_graph(5), colour_variables(5, 3)
    edge_clauses = -plain[graph.edges].transpose(0, 2, 1).reshape(-1, 2)
    units = [[2], [-4], [8], [9], [10], [-10], [11]]
    form = find_colouring(Formula([*plain, *edge_clauses, *units]))
    assert form.allowed.tolist() == [[0, 1, 0], [0, 1, 1], [0, 1, 0], [0, 0, 0], [1, 1, 1]]


def test_pigeons_are_a_complete_graph():
    form = Structure(pigeons(5)).colouring
    assert form.literals.shape == (6, 5)
    assert np.array_equal(form.graph.edges, complete_graph(6).edges)


def latin_square(order):
    cube = np.arange(1, order**3 + 1).reshape(order, order, order)
    lines = [line for axis in range(3) for line in np.moveaxis(cube, axis, 2).reshape(-1, order)]
    return Formula(lines + [[-a, -b] for line in lines for a, b in combinations(line, 2)])


@pytest.mark.parametrize(
    "formula",
    [
        Formula(),
        Formula([[], [1], [1, 1], [-1, 1]]),
        Formula(exactly_one=[[1, 2, 3], [4, 5, 6]]),
        Formula([[1, 2, 3], [4, 5, 6], [-1, -4], [-2, -5]]),
        Formula([[-v, v + 1] for v in range(1, 200)]),
        latin_square(4),
    ],
    ids=["empty", "odd clauses", "no pairs", "most of an edge", "a chain", "a Latin square"],
)
def test_other_formulas_are_no_colourings(formula):
    assert find_colouring(formula) is None


def mutilated(seed):
    rng = default_rng(seed)
    graph, colours = random_graph(rng.integers(2, 9), rng.random(), seed), int(rng.integers(2, 5))
    extra = twisted_pairs(graph, colours, rng.integers(3), seed)
    at_most_one = AT_MOST_ONE[rng.integers(len(AT_MOST_ONE))]
    formula = disguised_colouring(
        graph, colours, seed, at_most_one=at_most_one, extra=extra, repeated=0.2
    ).formula

    def any_literals(count):
        variables = rng.integers(1, formula.variables + 2, count)
        return (variables * rng.choice([-1, 1], count)).tolist()

    harm = rng.choice([0.01, 0.05, 0.2])
    clauses = [clause for clause in formula.clauses if rng.random() > harm]
    clauses = [c[1:] + any_literals(1) if rng.random() < harm else c for c in clauses]
    clauses += [any_literals(rng.integers(colours + 1)) for _ in range(rng.integers(12))]
    stated = [any_literals(rng.integers(colours + 1)) for _ in range(rng.integers(2))]
    return Formula(clauses, [*formula.exactly_one, *stated])


def test_whatever_is_found_is_in_the_formula():
    formulas = [mutilated(seed) for seed in range(300)]
    formulas += [random_formula(default_rng(seed), exactly_one=2, widest=2) for seed in range(100)]
    found = [(formula, form) for formula in formulas if (form := find_colouring(formula))]
    for formula, form in found:
        assert_sound(formula, form)
    assert len(found) > 100
