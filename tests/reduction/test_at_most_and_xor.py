"""At-most and XOR constraints keep their meaning in every encoding."""

import numpy as np
import pytest
from pysat.solvers import Solver

import satl0
from satl0.checker.encode import fresh_variables, load
from satl0.checker.model import check, model_error
from satl0.checker.unsat import also_unsatisfiable
from satl0.engines.cdcl import each_model
from satl0.engines.familiar import familiar
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.cnf import to_cnf
from satl0.reduction.one_in_three import estimated_variables, to_one_in_three
from satl0.runtime.deadline import NEVER
from satl0.schedule.task import Task
from tests.helpers import assignments, random_formula, satisfies


def load_cnf(solver, formula):
    solver.append_formula(to_cnf(formula).clauses)


def load_one_in_three(solver, formula):
    load_cnf(solver, to_one_in_three(formula).formula)


def load_checkers(solver, formula):
    fresh = fresh_variables(formula.variables)
    for block in formula.blocks:
        load(solver, block.kind.name, block.rows, block.bounds.tolist(), fresh)


def small_formulas(count):
    rng = np.random.default_rng(0)
    return [random_formula(rng, 5, 1, 1, widest=11, at_most=2, xor=1) for _ in range(count)]


def with_true(row, count, rng):
    return [x if place < count else -x for place, x in enumerate(rng.permutation(row).tolist())]


ENCODINGS = pytest.mark.parametrize("encode", [load_cnf, load_one_in_three, load_checkers])


@ENCODINGS
def test_an_encoding_has_the_models_of_an_untidy_formula(encode):
    for formula in small_formulas(200):
        with Solver(name="minisat22") as solver:
            encode(solver, formula)
            for model in assignments(formula.variables):
                assert solver.solve(model) == satisfies(formula, model), formula.blocks


@ENCODINGS
@pytest.mark.parametrize("width", [9, 16, 31, 64, 101])
def test_a_wide_row_is_decided_by_its_count(encode, width):
    rng = np.random.default_rng(width)
    row = np.arange(1, width + 1) * rng.choice([-1, 1], width)
    bounds = [0, 1, 2, width // 3, width // 2, width - 2, width - 1]
    for formula in [Formula(xor=[row]), *(Formula(at_most=[(row, k)]) for k in bounds)]:
        with Solver(name="minisat22") as solver:
            encode(solver, formula)
            for count in range(width + 1):
                model = with_true(row, count, rng)
                assert solver.solve(model) == satisfies(formula, model), (formula.at_most, count)


@pytest.mark.parametrize("width", [40, 64, 101])
def test_rows_beyond_the_budget_of_clauses_are_decided_by_their_count(width, monkeypatch):
    rng = np.random.default_rng(width)
    rows = np.arange(1, 2 * width + 1).reshape(2, width) * rng.choice([-1, 1], (2, width))
    for bound in range(15, width - 15, 3):
        formula = Formula(at_most=[(row, bound) for row in rows])
        usual = len(to_cnf(formula).clauses)
        with monkeypatch.context() as patch, Solver(name="minisat22") as solver:
            patch.setattr("satl0.reduction.at_most_clauses._MOST_CLAUSES_BEYOND_ADDERS", 0)
            assert len(to_cnf(formula).clauses) != usual
            load_cnf(solver, formula)
            for count in range(width + 1):
                model = with_true(rows[0], bound, rng) + with_true(rows[1], count, rng)
                assert solver.solve(model) == (count <= bound), (bound, count)


@pytest.mark.parametrize(("rows", "width"), [(1, 80_000), (40, 2000)])
def test_the_clauses_of_very_wide_rows_are_linear_in_number(rows, width):
    table = np.arange(1, rows * width + 1).reshape(rows, width)
    formula = Formula(at_most=[(row, width // 3) for row in table])
    assert len(to_cnf(formula).clauses) < 20 * table.size


def test_a_model_extends_to_the_one_in_three_form():
    for formula in small_formulas(150):
        reduction = to_one_in_three(formula)
        reduced = reduction.formula
        assert all(len(set(map(abs, row))) == 3 for row in reduced.exactly_one)
        for model in filter(lambda m: satisfies(formula, m), assignments(formula.variables)):
            true = set(reduction.extend(np.array([x for x in model if x > 0], int)).tolist())
            assert satisfies(reduced, [x if x in true else -x for x in reduced.used.tolist()])


def test_large_rows_stay_small():
    row = range(1, 1001)
    assert len(to_cnf(Formula(at_most=[(row, 500)])).clauses) < 75_000
    for formula in [Formula(xor=[row]), *(Formula(at_most=[(row, k)]) for k in (1, 500, 999))]:
        actual = to_one_in_three(formula).formula.variables
        assert estimated_variables(formula) == pytest.approx(actual, rel=0.05)


def test_the_check_accepts_just_the_models():
    for formula in small_formulas(60):
        for model in assignments(formula.variables):
            assert check(formula, model) == satisfies(formula, model)


@pytest.mark.parametrize(
    ("model", "error"),
    [
        ([1, 2, 3, 4, -5], "at-most constraint 2 has 3 true literals, more than 2"),
        ([1, 2, -3, 4, 5], "XOR constraint 1 has 2 true literals, not an odd number"),
        ([1, 2, 4, -5], "variable 3 has no value"),
        ([1, 2, -3, -4], "variable 5 has no value"),
        ([1, 2, -3, 4], "variable 5 has no value"),
        ([1, -3, 4, -5], None),
    ],
)
def test_an_error_names_the_row_or_the_missing_value(model, error):
    assert model_error(Formula(at_most=[([1], 1), ([1, 2, 3], 2)], xor=[[4, 5]]), model) == error


@pytest.mark.parametrize("bound", [1, 2])
def test_the_second_opinion_gets_the_bounds(bound):
    formula = Formula(xor=[[1, 2], [3, 7]], at_most=[([1, 2, 3, 7], bound)])
    assert also_unsatisfiable(formula, NEVER) is (bound == 1)


def test_listed_models_differ_on_the_formulas_own_variables():
    formula = Formula(at_most=[([1], 1), (range(2, 16), 1), ([16], 5)])
    batches = (step for step in each_model(Task(formula), formula.used) if isinstance(step, Rows))
    models = [tuple(true) for batch in batches for true in batch]
    assert len(models) == len(set(models)) == 2 * 15 * 2


def test_families_say_which_kind_they_cannot_use():
    formula = Formula(xor=[[1, 2]])
    with pytest.raises(satl0.InputError, match="cannot work with XOR constraints"):
        satl0.learn([formula])
    with pytest.raises(StopIteration) as end:
        next(familiar(Task(formula), None))
    assert "XOR constraints" in end.value.value.reason
