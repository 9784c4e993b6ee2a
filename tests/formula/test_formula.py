from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pysat.formula import CNF, WCNF, CNFPlus

from satl0.base.errors import InputError
from satl0.formula.formula import Formula, as_formula
from satl0.formula.limits import MAX_VARIABLES
from tests.helpers import brute_force, random_formula


def test_rows_come_back_as_given():
    clauses = [[1, -2], [], [3, 3, -3]]
    formula = Formula(iter(clauses), np.array([[4, 5, 6]]))
    assert list(formula.clauses) == clauses
    assert formula.clauses[-1] == clauses[-1]
    assert list(formula.exactly_one) == [[4, 5, 6]]
    assert formula.size == 8


def test_many_rows_come_back_as_given():
    clauses = [[v, -v - 1][: v % 3] for v in range(1, 40_000)]
    assert list(Formula(clauses).clauses) == clauses


@pytest.mark.parametrize(("declared", "variables"), [(0, 7), (3, 7), (9, 9)])
def test_variables_cover_those_declared_and_those_in_use(declared, variables):
    assert Formula([[2]], [[-7]], declared).variables == variables


@pytest.mark.parametrize("high", [9, MAX_VARIABLES])
def test_dense_renames_in_order(high):
    formula = Formula([[-high, 3]], [[5, high]])
    assert formula.used.tolist() == [3, 5, high]
    assert formula.dense == Formula([[-3, 1]], [[2, 3]])


def test_dense_drops_only_free_variables():
    rng = np.random.default_rng(0)
    for _ in range(100):
        formula = random_formula(rng)
        free = formula.variables - formula.dense.variables
        assert len(brute_force(formula)) == len(brute_force(formula.dense)) * 2**free


def test_with_clauses_makes_a_new_formula():
    formula = Formula([[1]], [[1, 2]], variables=3)
    assert formula.with_clauses([[-2], []]) == Formula([[1], [-2], []], [[1, 2]], variables=3)
    assert list(formula.clauses) == [[1]]


def test_equality_sees_row_ends_and_kinds_but_not_warnings():
    assert Formula([[1, 2]], warnings=("odd",)) == Formula([[1, 2]])
    assert Formula([[1, 2]]) != Formula([[1], [2]])
    assert Formula([[1, 2]]) != Formula(exactly_one=[[1, 2]])


@pytest.mark.parametrize(
    "clauses", [[[1, 0]], [[1.5]], [["1"]], [1, 2], None, [[MAX_VARIABLES + 1]], [[-(10**30)]]]
)
def test_bad_literals_are_refused(clauses):
    with pytest.raises(InputError):
        Formula(clauses)


@pytest.mark.parametrize("variables", [-1, MAX_VARIABLES + 1])
def test_a_bad_count_is_refused(variables):
    with pytest.raises(InputError, match="number of variables"):
        Formula(variables=variables)


def test_lists_and_pysat_formulas_are_accepted():
    assert as_formula([[1, -2]]) == Formula([[1, -2]])
    assert as_formula(CNF(from_clauses=[[1, -2]])) == Formula([[1, -2]])


@pytest.mark.parametrize("path", ["f.cnf", Path("f.cnf")])
def test_a_path_is_no_formula(path):
    with pytest.raises(InputError, match=r"satl0\.read"):
        as_formula(path)


def test_constraints_that_would_be_lost_are_refused():
    weighted, soft = CNFPlus(), WCNF()
    weighted.append([[1, 2, 3], 2, [1, 2, 1]], is_atmost=True)
    soft.append([1], weight=2)
    for source in (weighted, soft):
        with pytest.raises(InputError, match="not supported"):
            as_formula(source)


def test_a_formula_can_be_copied_with_one_field_changed():
    assert replace(Formula([[1]], [[1, 2]]), variables=5) == Formula([[1]], [[1, 2]], 5)
