import numpy as np
import pytest
from pysat.solvers import Solver

from satl0.formula.formula import Formula
from satl0.reduction.one_in_three import to_one_in_three
from tests.helpers import assignments, brute_force, planted_3sat, random_formula, satisfies

EDGE_CASES = {
    "nothing": Formula(),
    "no constraints": Formula(variables=2),
    "empty clause": Formula([[1], []]),
    "unit": Formula([[-1]]),
    "opposite units": Formula([[1], [-1]]),
    "tautology": Formula([[1, -1, 2]]),
    "repeated literal": Formula([[1, 1, -2, 1]]),
    "unused variables": Formula([[2, -4]], variables=5),
    "wide clause": Formula([[1, -2, 3, -4, 5, 6, -7]]),
    "empty exactly-one": Formula(exactly_one=[[]]),
    "exactly one of a pair": Formula(exactly_one=[[1, -2]]),
    "exactly one of twins": Formula(exactly_one=[[1, 1]]),
    "exactly one of opposites": Formula(exactly_one=[[1, -1, 2]]),
    "wide exactly-one": Formula(exactly_one=[[1, -2, 3, 3, 5, 6, -7]]),
}


def assert_equivalent(formula):
    reduction = to_one_in_three(formula)
    reduced, models = reduction.formula, brute_force(formula)
    assert not reduced.clauses
    assert reduced.exactly_one
    with Solver(name="minisat22") as solver:
        for row in reduced.exactly_one:
            x, y, z = row
            assert len({abs(x), abs(y), abs(z)}) == 3
            solver.append_formula([row, [-x, -y], [-x, -z], [-y, -z]])
        assert [a for a in assignments(formula.variables) if solver.solve(a)] == models
    for model in models:
        true = set(reduction.extend(np.array([v for v in model if v > 0], int)).tolist())
        extended = [v if v in true else -v for v in range(1, reduced.variables + 1)]
        assert extended[: formula.variables] == model
        assert satisfies(reduced, extended)


@pytest.mark.parametrize("name", EDGE_CASES)
def test_edge_cases_keep_their_models(name):
    assert_equivalent(EDGE_CASES[name])


def test_random_formulas_keep_their_models():
    rng = np.random.default_rng(0)
    for _ in range(300):
        assert_equivalent(random_formula(rng))


def test_order_of_rows_and_literals_does_not_matter():
    rng = np.random.default_rng(1)

    def shuffled(rows):
        return [rng.permutation(rows[i]).tolist() for i in rng.permutation(len(rows))]

    for _ in range(200):
        formula = random_formula(rng, clauses=8, exactly_one=4)
        other = Formula(shuffled(formula.clauses), shuffled(formula.exactly_one), formula.variables)
        assert to_one_in_three(other) == to_one_in_three(formula)


def test_a_clause_of_three_costs_three_constraints_and_four_variables():
    reduced = to_one_in_three(planted_3sat(20, 91, seed=0)[0]).formula
    assert (len(reduced.exactly_one), reduced.variables) == (3 * 91, 20 + 4 * 91)


def test_one_in_three_input_gains_nothing():
    formula = Formula(exactly_one=[[1, -2, 3], [2, 3, 4]])
    assert to_one_in_three(formula).formula == formula


def test_a_model_extends_along_a_long_chain():
    reduction = to_one_in_three(Formula([range(1, 41), [-1, -2]]))
    for variable in range(1, 41):
        assert reduction.formula.holds_for(reduction.extend(np.array([variable])))


def test_clauses_of_mixed_widths_keep_the_form_that_stored_students_know():
    reduced = to_one_in_three(Formula([[2, 1], [3, -1, 2, 3], [2, -2], [1]])).formula
    first, second = [[1, 6, 4], [2, 4, 5], [-3, 5, 7]], [[-1, 8, 9], [-1, -8, -9]]
    assert list(reduced.exactly_one) == [*first, *second, [-1, -2, 10]]
