import numpy as np
import pytest

from satl0.checker.model import check, confirms, model_error
from satl0.formula.formula import Formula
from tests.helpers import assignments, planted_3sat, random_formula, satisfies


def assert_agrees_with_brute_force(formula):
    for assignment in assignments(formula.variables):
        expected = satisfies(formula, assignment)
        assert check(formula, assignment) == expected
        assert confirms(formula, np.array([v for v in assignment if v > 0], int)) == expected


def test_full_assignments_of_random_formulas():
    rng = np.random.default_rng(0)
    for _ in range(80):
        assert_agrees_with_brute_force(random_formula(rng, variables=5))


@pytest.mark.parametrize("width", [8, 9, 13, 40])
def test_wide_exactly_one_with_repeats(width):
    rng = np.random.default_rng(width)
    for _ in range(2):
        rows = [
            rng.permutation([*rng.integers(1, 3, width - 3), 3, -4, last]).tolist()
            for last in (5, -6)
        ]
        assert_agrees_with_brute_force(Formula(exactly_one=rows))


def test_one_wrong_bit_is_rejected():
    formula, model = planted_3sat(20, 600, seed=0)  # so dense that no neighbour is a model
    assert check(formula, model)
    for i in range(len(model)):
        wrong = [*model[:i], -model[i], *model[i + 1 :]]
        first = next(n for n, row in enumerate(formula.clauses, 1) if not set(row) & set(wrong))
        assert not check(formula, wrong)
        assert model_error(formula, wrong) == f"clause {first} has no true literal"


def test_a_partial_model_passes_only_if_every_completion_does():
    rng, accepted = np.random.default_rng(1), 0
    for _ in range(400):
        formula = random_formula(rng, clauses=3, exactly_one=1)
        partial = {v * int(rng.integers(-1, 2)) for v in range(1, formula.variables + 1)} - {0}
        if check(formula, partial):
            completions = (a for a in assignments(formula.variables) if partial <= set(a))
            assert all(satisfies(formula, completion) for completion in completions)
            accepted += 1
    assert accepted > 40


def test_a_partial_model_that_meets_every_clause_passes():
    assert check(Formula([[1, 2], [1, -3]], variables=5), [1])


@pytest.mark.parametrize(
    ("formula", "model", "reason"),
    [
        (Formula([[1, 2], [3]]), [1], "clause 2 has no true literal"),
        (Formula([[1], []]), [1], "clause 2 has no true literal"),
        (Formula([[1, 2]]), [1, 2, -2], "variable 2 is both true and false"),
        (Formula([[1]], variables=2), [1, 2, -2], "variable 2 is both true and false"),
        (Formula([[1, 2]]), [1, 3], "it sets variable 3"),
        (Formula([[1, 2]]), [1, 0], "0 is no literal"),
        (Formula(exactly_one=[[1, 2, 3]]), [1, 2, -3], "constraint 1 has 2 true literals"),
        (Formula(exactly_one=[[1, 1, 2]]), [1, -2], "constraint 1 has 2 true literals"),
        (Formula(exactly_one=[[1, 2, 3]]), [-1, -2, -3], "constraint 1 has 0 true literals"),
        (Formula(exactly_one=[[2, 4, 6]]), [2, -4], "variable 6 has no value"),
    ],
)
def test_the_fault_is_named(formula, model, reason):
    assert reason in model_error(formula, model)


def test_variables_of_an_exactly_one_encoding_are_ignored():
    assert check(Formula(exactly_one=[[1, 2, 3]]), [1, -2, -3, 4, -5])


def test_no_model_is_not_the_empty_model():
    assert check([], [])
    assert not check([], None)


@pytest.mark.parametrize(("true", "valid"), [([], False), ([7], True), ([7, 30], False)])
def test_a_wide_row_needs_exactly_one_true_literal(true, valid):
    assert confirms(Formula(exactly_one=[range(1, 41)]), np.array(true, int)) == valid


@pytest.mark.parametrize("width", range(6))
def test_a_false_clause_of_any_width_is_seen(width):
    others = [[6] * k for k in range(1, 6)]
    assert not confirms(Formula([*others, range(1, width + 1), *others]), np.array([6]))
