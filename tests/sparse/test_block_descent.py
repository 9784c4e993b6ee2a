"""What block descent calls proved is an l1 minimiser, and the student solves the rest otherwise."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import sparse

from satl0.base.errors import OutOfTime
from satl0.base.kernels import is_built
from satl0.experiments.table_one import random_signed_system
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.block_descent import block_descent
from satl0.sparse.l1 import minimise_l1
from satl0.student.solvers import solve_with_knowledge

pytestmark = pytest.mark.skipif(
    not is_built("satl0.sparse.block_descent_kernel"), reason="needs the compiled kernel"
)
VARIABLES = 60


def problem(seed, rows=50, samples=9):
    """Blocks of unequal sizes and widths, with shuffled columns, and two variables in none."""
    rng = default_rng(seed)
    A = random_signed_system(VARIABLES, rows, rng, density=2)
    columns, codes = [], []
    for J in np.split(rng.permutation(VARIABLES)[2:], [1, 8, 20, 29, 40]):
        width = min(2 ** len(J), rng.integers(1, 20))
        values = rng.choice(2 ** len(J), width, replace=False) >> np.arange(len(J))[:, None] & 1
        block = np.zeros((2 * VARIABLES, width))
        block[J], block[VARIABLES + J] = values, 1 - values
        columns.append(block)
        chosen = np.eye(width)[:, rng.integers(width, size=samples)]
        codes.append(chosen * rng.integers(-1, 2, samples))
    X, W = np.hstack(columns), np.vstack(codes)
    order = rng.permutation(len(W))
    return A.astype(np.float32), sparse.csc_array(X[:, order], dtype=np.float32), W[order]


def descend(A, X, B, jobs=1):
    return block_descent(A, X, B.astype(np.float32), NEVER, jobs)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("jobs", [1, 4])
def test_one_column_of_each_block_is_recovered(seed, jobs):
    A, X, W = problem(seed)
    found, proved = descend(A, X, A @ X @ W, jobs)
    assert proved.all()
    assert np.array_equal(found, W)


def test_with_too_few_equations_only_minimisers_are_called_proved():
    marks = []
    for seed in range(8):
        A, X, W = problem(seed, rows=6)
        B = A @ X @ W
        found, proved = descend(A, X, B)
        least = np.abs(minimise_l1(A @ X, B, "highs")).sum(axis=0)
        assert np.array_equal((A @ X @ found)[:, proved], B[:, proved])
        assert np.abs(found).sum(axis=0)[proved] == pytest.approx(least[proved])
        marks += proved.tolist()
    assert set(marks) == {True, False}


def test_samples_outside_the_class_are_not_proved():
    A, X, W = problem(0, samples=5)
    B = A @ X @ W
    B[0, 0] += 1  # a clause row
    B[50 + np.flatnonzero(X.sum(axis=1)[:VARIABLES] + X.sum(axis=1)[VARIABLES:] == 0)[0], 1] = 1
    B[50 + np.flatnonzero(B[50:, 2])[-1], 2] = 0  # one variable of an active block
    B[:, 3] *= 2
    assert descend(A, X, B)[1].tolist() == [False, False, False, False, True]


def test_the_student_solves_what_is_left_over():
    A, X, W = problem(1, samples=4)
    W[:, 1] *= 2
    assert np.array_equal(solve_with_knowledge(A, X, A @ X @ W), W)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x, other: -x,
        lambda x, other: 0 * x,
        lambda x, other: x + other,
        lambda x, other: x * (np.arange(len(x)) != np.flatnonzero(x)[0]),
        lambda x, other: np.isin(np.arange(len(x)) % VARIABLES, np.flatnonzero(x) % VARIABLES),
    ],
    ids=["negative", "empty", "two blocks", "part of a block", "both y and z"],
)
@pytest.mark.parametrize("first", [True, False])
def test_it_steps_aside_for_a_column_that_is_no_assignment_to_a_block(spoil, first):
    A, X, W = problem(2)
    columns = X.toarray().T
    by_size = columns[np.argsort(columns.sum(axis=1))]
    odd = sparse.csc_array(spoil(by_size[-1], by_size[0])[:, None], dtype=np.float32)
    assert descend(A, sparse.hstack([odd, X] if first else [X, odd]), A @ X @ W) is None


def test_it_stops_at_the_deadline():
    A, X, W = problem(3)
    with pytest.raises(OutOfTime):
        block_descent(A, X, (A @ X @ W).astype(np.float32), Deadline(0), 2)
