"""The engines `pieces` and `tabu`, on colourings in disguise."""

import re
import sys

import numpy as np
import pytest

import satl0
from satl0.base.status import Status
from satl0.checker.certificate import certificate_error
from satl0.formula.graph import Graph, colour_variables
from satl0.reduction.colouring import colouring_cnf
from satl0.schedule.task import Task
from scripts.fuzz_colouring import fuzz
from tests.colourings import (
    AT_MOST_ONE,
    complete_graph,
    disguised_colouring,
    random_clauses,
    random_graph,
    side_by_side,
    symmetry_breaking,
)
from tests.helpers import ROOT, raced
from tests.small_graphs import GROETZSCH, cycle

EXAMS = ROOT / "instances" / "showcase" / "exams.cnf"
PLANTED = random_graph(60, 0.8, colourable_with=12)


def as_graph(known):
    return Graph.of_pairs(known.vertices, np.array(known.edges) - 1)


def queens(size):
    row, column = np.divmod(np.arange(size * size), size)
    down, across = np.abs(row[:, None] - row), np.abs(column[:, None] - column)
    attacks = (down == 0) | (across == 0) | (down == across)
    return Graph.of_pairs(size * size, np.argwhere(np.triu(attacks, 1)))


def solved(graph, colours, method, **disguise):
    return satl0.solve(disguised_colouring(graph, colours, **disguise).formula, method=method)


def test_the_engines_agree_with_minisat():
    outcomes = fuzz(150, 0)
    wanted = ("pieces SATISFIABLE", "pieces UNSATISFIABLE", "tabu SATISFIABLE")
    assert all(outcomes[each] > 20 for each in wanted) and outcomes["with splits"]
    assert not outcomes["tabu UNSATISFIABLE"]


@pytest.mark.parametrize("at_most_one", AT_MOST_ONE)
@pytest.mark.parametrize("method", ["pieces", "tabu"])
def test_a_hidden_colouring_is_found(method, at_most_one):
    answer = solved(PLANTED, 12, method, at_most_one=at_most_one)
    assert (answer.status, answer.found_by) == (Status.SAT, method)


@pytest.mark.parametrize(
    ("graph", "colours"),
    [(PLANTED, 11), (complete_graph(9), 8), (queens(6), 6), (as_graph(cycle(41)), 2)],
    ids=["equal weights", "a clique", "the dual's weights", "a long cycle"],
)
def test_too_few_colours_are_refuted_with_a_certificate(graph, colours):
    answer = solved(graph, colours, "pieces")
    assert (answer.status, answer.checked_by) == (Status.UNSAT, ("certificate",))


def test_splits_refute_what_l1_alone_cannot():
    """Groetzsch's graph needs four colours, but its l1 value is 2.9."""
    answer = solved(as_graph(GROETZSCH), 3, "pieces")
    assert answer.checked_by == ("certificate",)
    assert re.search(r"l1 value is 2\.9.* in each of \d+ cases", "\n".join(answer.story))


def test_queens_are_coloured_from_the_list_of_largest_pieces():
    assert solved(queens(11), 11, "pieces", at_most_one=None).status == Status.SAT


def test_the_output_tells_of_the_pieces_and_the_l1_value():
    story = "\n".join(solved(PLANTED, 12, "pieces").story)
    learnt = re.search(r"learnt (\d+) pieces; the l1 value is 12.00; the answer uses 12", story)
    assert learnt and int(learnt[1]) >= 12


def test_one_hard_part_does_not_hide_another_that_is_refuted():
    graph = side_by_side(random_graph(150, 0.5), complete_graph(19))
    assert solved(graph, 18, "pieces", at_most_one=None).status == Status.UNSAT


@pytest.mark.parametrize("method", ["pieces", "tabu"])
@pytest.mark.parametrize(
    "extra",
    [
        symmetry_breaking(PLANTED, 12),
        [[colour_variables(60, 12)[v, 11 - v]] for v in range(12)],
        random_clauses(colour_variables(60, 12), 30, 3, negated=0.9),
    ],
    ids=["symmetry breaking", "precolouring", "random clauses"],
)
def test_extra_clauses_are_met(method, extra):
    answer = solved(PLANTED, 12, method, extra=extra)
    assert (answer.status, answer.found_by) == (Status.SAT, method)


def test_unit_clauses_can_be_what_refutes():
    """A path of two edges whose ends have different colours, and no third for the middle."""
    has, path = colour_variables(3, 2), Graph.of_pairs(3, [(0, 1), (1, 2)])
    answer = solved(path, 2, "pieces", extra=[[has[0, 0]], [has[2, 1]]])
    assert (answer.status, answer.checked_by) == (Status.UNSAT, ("certificate",))


@pytest.mark.parametrize("method", ["pieces", "tabu"])
def test_no_credit_where_the_colouring_is_the_lesser_part(method):
    has = colour_variables(6, 3)
    rest = random_clauses(has.size + 1 + np.arange(100), 200, 4)
    assert solved(as_graph(cycle(6)), 3, method, extra=rest).status == Status.UNKNOWN


@pytest.mark.parametrize("method", ["pieces", "tabu"])
def test_other_formulas_are_declined(method):
    answer = satl0.solve(satl0.read(ROOT / "instances/examples/3sat-sat.cnf"), method=method)
    assert (answer.status, answer.reason) == (Status.UNKNOWN, "the formula is no graph colouring")


def test_tabu_never_refutes():
    assert solved(complete_graph(4), 3, "tabu").status == Status.UNKNOWN


def test_the_cores_do_not_change_the_model_of_tabu():
    formula = colouring_cnf(random_graph(300, 0.5), 36)
    one, two = (raced(Task(formula, cores=cores), "tabu").evidence for cores in (1, 2))
    assert one.true_variables.tolist() == two.true_variables.tolist()


def test_the_race_refutes_the_showcase_and_the_certificate_fits_no_easier_formula():
    formula = satl0.read(EXAMS)
    assert satl0.solve(formula, fast=True).found_by == "pieces"
    certificate = raced(Task(formula), "pieces").evidence
    [step] = certificate.steps
    without_a_vertex = [clause for clause in formula.clauses if {*clause} != {*step["vertices"][0]}]
    assert certificate_error(satl0.Formula(without_a_vertex), certificate)


def test_a_solver_gains_and_its_core_has_only_the_assumptions_that_matter():
    formula = satl0.read(EXAMS)
    with satl0.Solver(bootstrap_with=formula.clauses) as solver:
        assert solver.solve([formula.variables + 1]) is False
        assert solver.answer.found_by == "pieces" and not solver.get_core()


def test_the_teacher_gets_its_model_from_a_colouring_engine():
    formula = disguised_colouring(random_graph(12, 0.8, colourable_with=4), 4).formula
    answer = satl0.solve(formula, no_cdcl=True)
    assert answer.found_by == "curriculum" and answer.witness_from in ("pieces", "tabu")


def test_clauses_that_repeat_a_literal_are_read_as_the_checker_reads_them():
    has = colour_variables(11, 3)
    graph = as_graph(GROETZSCH)
    padded = [[-a, -b, -a] for a, b in has[graph.edges[0]].T]
    fewer = graph._replace(edges=graph.edges[1:])
    assert solved(fewer, 3, "pieces", extra=padded).checked_by == ("certificate",)
    path = Graph.of_pairs(11, [(0, 1)])
    units = [[has[0, 0]] * 2, [has[1, 0]] * 3]
    assert solved(path, 3, "pieces", extra=units).checked_by == ("certificate",)


def test_an_odd_cycle_is_found_in_a_graph_too_large_for_l1():
    """The chords keep all odd cycles long, and cut across the first that is met."""
    ring = as_graph(cycle(2501))
    chords = [(vertex, vertex + 3) for vertex in range(0, 2490, 7)]
    graph = Graph.of_pairs(2501, np.concatenate([ring.edges, chords]))
    assert solved(graph, 2, "pieces", at_most_one=None).checked_by == ("certificate",)


def test_other_engines_still_see_the_rest_of_the_formula():
    """Ten slots of five seats can't take 51 exams."""
    graph, has = random_graph(51, 0.3), colour_variables(51, 10)
    seats = [(column, 5) for column in has.T.tolist()]
    formula = satl0.Formula(colouring_cnf(graph, 10).clauses, at_most=seats)
    assert satl0.solve(formula, fast=True, no_cdcl=True).found_by == "counting"


def test_without_highs_it_gives_up_and_says_why(monkeypatch):
    monkeypatch.setitem(sys.modules, "highspy", None)
    answer = solved(PLANTED, 12, "pieces")
    assert answer.status == Status.UNKNOWN and "highspy" in answer.reason
