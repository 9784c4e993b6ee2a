"""Coloured constraints mean the same wherever a formula goes."""

from dataclasses import replace

import numpy as np
import pytest
from pysat.solvers import Solver

import satl0
from satl0 import Formula, InputError
from satl0.checker.certificate import lemma_error
from satl0.checker.model import model_error
from satl0.checker.unsat import also_unsatisfiable
from satl0.formula.blocks import Kind
from satl0.formula.names import Names
from satl0.reduction.cnf import to_cnf
from satl0.reduction.one_in_three import to_one_in_three
from satl0.runtime.deadline import NEVER
from tests.helpers import assignments, brute_force, random_formula, satisfies


@pytest.fixture(scope="module")
def formulas():
    rng = np.random.default_rng(3)
    return [random_formula(rng, 4, 1, 1, widest=5, coloured=3) for _ in range(60)]


def test_blocks_and_the_checker_agree_with_the_definition(formulas):
    for formula in formulas:
        for model in assignments(formula.variables):
            holds = all(b.holds(np.isin(b.rows.literals, model)).all() for b in formula.blocks)
            assert holds == satl0.check(formula, model) == satisfies(formula, model)
        assert also_unsatisfiable(formula, NEVER) == (not brute_force(formula))


@pytest.mark.parametrize("encode", [to_cnf, lambda f: to_cnf(to_one_in_three(f).formula)])
def test_encodings_keep_the_models(formulas, encode):
    for formula in formulas:
        with Solver(name="minisat22", bootstrap_with=encode(formula).clauses) as solver:
            models = [model for model in assignments(formula.variables) if solver.solve(model)]
        assert models == brute_force(formula)


def test_a_model_is_a_witness_of_the_linear_system(formulas):
    for formula in formulas:
        system = satl0.to_system(formula)
        for model in brute_force(formula):
            x = system.encode(np.array([v for v in model if v > 0], int))
            assert np.array_equal(system.A @ x, system.b)


def test_the_cnf_has_linear_size():
    wide = Formula(coloured=[(range(1, 3001), np.arange(3000) % 500)])
    assert len(to_cnf(wide).clauses) < 3 * 3000


def test_a_literal_without_a_value_may_be_true():
    formula = Formula(coloured=[([1, 2, 3], [7, 7, 8])])
    assert model_error(formula, [1, -3]) is None
    assert model_error(formula, [1, 2]) == "variable 3 has no value"
    assert "coloured constraint 1 has 2 true literals" in model_error(formula, [1, 3])


def test_no_lemma_is_coloured():
    claim = Formula(coloured=[([1, 2], [1, 2])])
    assert "do not follow" in lemma_error(Formula([[1, 2]]), [], claim.blocks)


@pytest.mark.parametrize("bad", [[[1, 2]], [([1, 2], [1])], [([1], [-1])], [([1], ["red"])], 5])
def test_malformed_colours_are_refused(bad):
    with pytest.raises(InputError, match="a colour for each"):
        Formula(coloured=bad)


def test_colours_count_in_equality_and_follow_their_rows():
    formula = Formula(coloured=[([4, 6], [1, 2]), ([9], [3])])
    assert formula != Formula(coloured=[([4, 6], [1, 1]), ([9], [3])])
    assert replace(formula, warnings=("odd",)) == formula
    assert formula.dense.coloured == [([1, 2], [1, 2]), ([3], [3])]
    second = formula.block(Kind.COLOURED).select(np.array([False, True]))
    assert formula.with_blocks(second).coloured == [*formula.coloured, ([9], [3])]


def test_names_and_shown_variables_survive_additions():
    plain = Formula(exactly_one=[[1, 2]])
    names = Names(["left", "right"], {Kind.EXACTLY_ONE: ["side"]})
    named = Formula.of_blocks(plain.blocks, names=names, shown=(2,))
    assert named == plain
    for grown in (named.assuming([1]), named.with_clauses([[3]]), named.with_blocks(*plain.blocks)):
        assert (grown.names, grown.shown) == (names, (2,))
    assert not named.with_blocks(instead_of=Kind.EXACTLY_ONE).names.items
