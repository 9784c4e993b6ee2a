import numpy as np
import pytest
from pysat.solvers import Solver

from satl0.formula.formula import Formula
from satl0.reduction.cnf import to_cnf
from tests.helpers import assignments, brute_force, random_formula


def assert_same_models(formula):
    cnf = to_cnf(formula)
    assert not cnf.exactly_one
    with Solver(name="minisat22") as solver:
        solver.append_formula(cnf.clauses)
        models = [a for a in assignments(formula.variables) if solver.solve(a)]
    assert models == brute_force(formula)


def test_random_formulas_keep_their_models():
    rng = np.random.default_rng(0)
    for _ in range(200):
        assert_same_models(random_formula(rng, clauses=2, exactly_one=3))


@pytest.mark.parametrize("width", [12, 13, 20])
def test_wide_constraints_with_repeats_keep_their_models(width):
    rng = np.random.default_rng(width)
    for _ in range(10):
        rows = [
            rng.permutation([*rng.integers(1, 4, width - 4), 4, 5, -6, last]).tolist()
            for last in (7, -8)
        ]
        assert_same_models(Formula(exactly_one=rows, variables=9))


def test_a_wide_constraint_takes_linearly_many_clauses():
    assert len(to_cnf(Formula(exactly_one=[range(1, 1001)])).clauses) < 3000


def test_plain_cnf_is_left_alone():
    formula = Formula([[1, -2], []], variables=4)
    assert to_cnf(formula) == formula
