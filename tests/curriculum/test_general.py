import numpy as np
import pytest

import satl0
from satl0.curriculum.build import curriculum_around
from satl0.curriculum.general import curriculum_one, extend
from satl0.curriculum.precondition import preconditioner
from satl0.experiments.table_one import random_signed_system
from satl0.factor.scale import same_columns
from satl0.sparse.l1 import minimise_l1


def problem(rows, columns, non_zeros):
    rng = np.random.default_rng(0)
    x = np.zeros(columns)
    x[rng.choice(columns, non_zeros, replace=False)] = rng.choice([-1, 1], non_zeros)
    return rng.standard_normal((rows, columns)), x


def solution(A, student, b):
    return student.X @ minimise_l1(A @ student.X, b[:, None])[:, 0]


@pytest.mark.parametrize("balance", [True, False])
@pytest.mark.parametrize("precondition", [True, False])
def test_construction_18_teaches_a_solution_that_plain_l1_misses(balance, precondition):
    A, x = problem(40, 120, 64)
    tree = curriculum_one(A, x, balance=balance)
    student = satl0.train(tree.lessons(hand_over_leaves=True, precondition=precondition))
    assert same_columns(student.X, tree.root.X)
    assert np.allclose(solution(A, student, A @ x), x, atol=1e-3)
    assert not np.allclose(minimise_l1(A, (A @ x)[:, None])[:, 0], x, atol=0.1)


def test_the_preconditioner_makes_the_pieces_orthonormal():
    A, x = problem(20, 40, 16)
    S = curriculum_one(A, x).S.toarray()
    T = preconditioner(A, S)
    assert np.allclose((T @ A @ S).T @ (T @ A @ S), np.eye(4))
    assert np.linalg.cond(T) == pytest.approx(np.linalg.cond(A @ S))


def test_the_extension_brings_the_leaves_within_reach_of_brute_force():
    A, x = problem(24, 48, 16)
    tree = curriculum_one(A, x, depth=1, columns=2, samples=30)
    with pytest.raises(satl0.InputError, match="out of reach"):
        satl0.train(tree.lessons())
    student = satl0.train(extend(tree, depth=2).lessons())
    assert {n.solved_by for _, n in student.root.walk() if not n.children} == {"brute force"}
    assert np.allclose(solution(A, student, A @ x), x, atol=1e-3)


@pytest.mark.parametrize("kind", ["I", "II", "III"])
@pytest.mark.parametrize("scale", ["snap", "normalise"])
def test_curricula_work_on_any_signed_system(kind, scale):
    rng = np.random.default_rng(1)
    A = random_signed_system(96, 150, rng)
    signs, on_y = rng.choice([-1, 1], 96), rng.integers(0, 2, 96)
    tree = curriculum_around(A, np.concatenate([signs * on_y, signs * (1 - on_y)]), kind)
    assert same_columns(satl0.train(tree.lessons(), scale=scale).X, tree.root.X)
