import numpy as np
from pysat.solvers import Solver

from satl0 import Formula
from satl0.reduction.switches import switched_clauses
from satl0.runtime.deadline import NEVER
from tests.helpers import brute_force, random_formula

IMPOSSIBLE = Formula([[], [1]], [[]], at_most=[([1, 2], -1), ([], 0), ([], -1)], xor=[[], [2]])
WIDE = Formula(exactly_one=[[1, 2] * 7], at_most=[([1, 2, 3] * 9, 12)], xor=[[1, 2, 3] * 3])


def test_the_models_are_those_of_the_constraints_that_are_switched_on():
    rng = np.random.default_rng(0)
    mixed = (
        random_formula(rng, 5, 3, exactly_one=2, at_most=2, xor=2, coloured=2) for _ in range(25)
    )
    for formula in (IMPOSSIBLE, WIDE, *mixed):
        n, switches = formula.variables, np.arange(formula.constraints) + formula.variables + 1
        every = brute_force(Formula(variables=n))
        with Solver(bootstrap_with=switched_clauses(formula, NEVER)) as solver:
            for _ in range(20):
                is_on = rng.random(formula.constraints) < 0.3
                models = [x for x in every if solver.solve(x + switches[is_on].tolist())]
                assert models == brute_force(formula.select(is_on))
