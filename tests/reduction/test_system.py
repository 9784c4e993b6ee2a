from itertools import combinations

import numpy as np
import pytest

from satl0.formula.formula import Formula
from satl0.reduction.system import to_system
from tests.helpers import assignments, brute_force, planted_3sat, random_formula, satisfies


def true_variables(model):
    return np.array([literal for literal in model if literal > 0], int)


def decoded_model(system, x):
    true = set(system.decode(x).tolist())
    assert true <= set(range(1, system.formula.variables + 1))
    return [v if v in true else -v for v in range(1, system.formula.variables + 1)]


def real_solutions(system, size):
    """A real solution of Ax = b on each support of this size that has one."""
    A = system.A.toarray()
    supports = np.array(list(combinations(range(A.shape[1]), size)))
    columns = A[:, supports].transpose(1, 0, 2)
    x = np.zeros((len(supports), A.shape[1]))
    np.put_along_axis(x, supports, np.linalg.pinv(columns) @ system.b, axis=1)
    return x[np.abs(x @ A.T - system.b).max(axis=1) < 1e-8]


def test_the_matrix_is_the_one_in_equation_20():
    system = to_system(Formula(exactly_one=[[2, -5, 7]], variables=9))
    assert system.variables.tolist() == [2, 5, 7]
    assert system.b.tolist() == [1, 1, 1, 1]
    assert system.A.toarray().tolist() == [
        [1, 0, 1, 0, 1, 0],
        [1, 0, 0, 1, 0, 0],
        [0, 1, 0, 0, 1, 0],
        [0, 0, 1, 0, 0, 1],
    ]


def test_lemma_5_1_the_sparsest_real_solutions_are_the_models():
    rng, n, outcomes = np.random.default_rng(0), 5, set()
    for _ in range(60):
        rows = [
            ((rng.choice(n, 3, replace=False) + 1) * rng.choice([-1, 1], 3)).tolist()
            for _ in range(rng.integers(1, 5))
        ]
        formula = Formula(exactly_one=rows).dense
        system, models = to_system(formula), brute_force(formula)
        assert len(real_solutions(system, formula.variables - 1)) == 0
        sparsest = real_solutions(system, formula.variables)
        assert np.allclose(sparsest, np.rint(sparsest))
        assert sorted(decoded_model(system, x) for x in sparsest) == models
        outcomes.add(bool(models))
    assert outcomes == {True, False}


def test_boolean_solutions_decode_to_models_and_exist_when_models_do():
    rng, outcomes = np.random.default_rng(1), set()
    for _ in range(200):
        formula = random_formula(rng, variables=4, clauses=3, exactly_one=1, widest=4)
        system = to_system(formula)
        if (n := len(system.variables)) > 13:
            continue
        y = np.arange(2**n)[:, None] >> np.arange(n) & 1
        x = np.hstack([y, 1 - y])
        solutions = x[(x @ system.A.T == system.b).all(axis=1)]
        assert bool(len(solutions)) == bool(brute_force(formula))
        assert all(satisfies(formula, decoded_model(system, x)) for x in solutions[:20])
        outcomes.add(bool(len(solutions)))
    assert outcomes == {True, False}


def test_just_the_models_encode_to_solutions_and_come_back():
    rng = np.random.default_rng(2)
    for _ in range(100):
        formula = random_formula(rng, variables=5)
        system = to_system(formula)
        for assignment in assignments(formula.variables):
            true = true_variables(assignment)
            x = system.encode(true)
            assert np.count_nonzero(x) == len(system.variables)
            assert np.array_equal(system.A @ x, system.b) == satisfies(formula, assignment)
            if satisfies(formula, assignment):
                assert np.array_equal(system.decode(x), np.intersect1d(true, system.variables))
            else:
                assert system.decode(x) is None


def test_decoding_rounds_noise_away():
    formula, model = planted_3sat(20, 85, seed=0)
    system = to_system(formula)
    x = system.encode(true_variables(model))
    noise = np.random.default_rng(0).uniform(-0.4, 0.4, len(x))
    assert decoded_model(system, x + noise) == model


@pytest.mark.parametrize("y", [[1 / 3, 1 / 3, 1 / 3], [1, 1, -1], [np.nan, 0, 1]])
def test_a_solution_that_is_not_boolean_decodes_to_nothing(y):
    system = to_system(Formula(exactly_one=[[1, 2, 3]]))
    assert system.decode(np.concatenate([y, 1 - np.array(y)])) is None


def test_reordered_clauses_give_the_same_matrix():
    formula, _ = planted_3sat(20, 85, seed=1)
    reordered = [clause[::-1] for clause in formula.clauses][::-1]
    assert np.array_equal(to_system(reordered).A.toarray(), to_system(formula).A.toarray())
