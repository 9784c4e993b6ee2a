"""The default solver gives the l1 minimiser, also where a greedy guess would not."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import sparse

from satl0.base.errors import InputError, OutOfTime
from satl0.base.kernels import is_built
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse import factorised
from satl0.sparse.l1 import minimise_l1

needs_kernel = pytest.mark.skipif(
    not is_built("satl0.sparse.pursuit_kernel"), reason="needs the compiled kernel"
)


@pytest.fixture(params=[pytest.param(True, marks=needs_kernel), False], ids=["kernel", "NumPy"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(factorised, "is_built", lambda _: request.param)


def planted(columns, non_zeros, samples, rng):
    W = np.zeros((columns, samples))
    W[:non_zeros] = rng.standard_normal((non_zeros, samples))
    return rng.permuted(W, axis=0)


def matrices(rng):
    def gaussian(rows=20, columns=50):
        return rng.standard_normal((rows, columns))

    few = gaussian(20, 12)
    left, _, right = np.linalg.svd(gaussian(), full_matrices=False)
    return {
        "Gaussian": gaussian(),
        "coherent": gaussian(20, 1) + 0.05 * gaussian(),
        "nearly equal columns": np.repeat(few, 4, axis=1) + 1e-3 * gaussian(20, 48),
        "oversampled cosines": np.cos(np.outer(rng.random(20), np.arange(70))),
        "low rank": gaussian(20, 8) @ gaussian(8, 50),
        "low rank and tall": gaussian(60, 8) @ gaussian(8, 30),
        "scaled rows": gaussian() * np.logspace(-5, 5, 20)[:, None],
        "scaled columns": gaussian() * np.logspace(-3, 3, 50),
        "ill-conditioned": left * np.logspace(0, -6, 20) @ right,
        "tied columns": np.hstack([few, few, -few, np.zeros((20, 1))]),
        "zeros and ones": sparse.csr_array(rng.random((20, 50)) < 0.2, dtype=float),
        "tiny": 1e-120 * gaussian(),
        "wide": gaussian(20, 700),
    }


def least_norms(M, B):
    """By cvxpy, on an equivalent system that is well scaled."""
    pytest.importorskip("cvxpy")
    M = M.toarray() if sparse.issparse(M) else M
    sizes = np.abs(M).max(axis=1, keepdims=True).clip(1e-300)
    left, values, right = np.linalg.svd(M / sizes, full_matrices=False)
    kept = values > 1e-12 * values[0]
    targets = (left.T @ (B / sizes))[kept] / values[kept, None]
    return np.abs(minimise_l1(right[kept], targets, "cvxpy")).sum(axis=0)


@pytest.mark.parametrize("non_zeros", [3, 9, 25])
@pytest.mark.parametrize("name", matrices(default_rng(0)))
def test_the_minimum_is_that_of_cvxpy(name, non_zeros, either_way):
    rng = default_rng(non_zeros)
    M = matrices(rng)[name]
    B = M @ planted(M.shape[1], non_zeros, 4, rng)
    W = minimise_l1(M, B)
    assert (np.abs(M @ W - B) <= 1e-6 * (abs(M) @ np.ones_like(W)) * np.abs(W).max()).all()
    assert np.abs(W).sum(axis=0) == pytest.approx(least_norms(M, B), rel=1e-5)


@pytest.mark.parametrize("integral", [False, True])
@pytest.mark.parametrize("length", [0.2, 0.25, 0.499999])
def test_one_column_that_fits_gives_way_to_two_of_less_norm(length, integral, either_way):
    M = np.hstack([np.eye(4), [[length], [length], [0], [0]]])
    b = np.array([1.0, 1, 0, 0])
    assert np.count_nonzero(minimise_l1(M, b, "omp").round(3)) == 1
    assert minimise_l1(M, b, integral=integral) == pytest.approx([1, 1, 0, 0, 0], abs=1e-6)


def test_sparse_guesses_on_short_columns_are_not_returned(either_way):
    rng = default_rng(0)
    M = rng.standard_normal((20, 60)) * np.repeat([0.1, 1], [10, 50])
    W = np.vstack([planted(10, 2, 6, rng), np.zeros((50, 6))])
    assert np.allclose(minimise_l1(M, M @ W, "omp"), W, atol=1e-3)
    norms = np.abs(minimise_l1(M, M @ W)).sum(axis=0)
    assert norms == pytest.approx(least_norms(M, M @ W), rel=1e-6)
    assert (norms < 0.9 * np.abs(W).sum(axis=0)).all()


def test_an_integer_solution_of_greater_norm_is_not_returned(either_way):
    M = np.array([[1, 0, 0.55], [0, 1, 0.55]])
    assert minimise_l1(M, np.ones(2), integral=True) == pytest.approx([0, 0, 1 / 0.55])


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.int16])
def test_any_type_and_layout_gives_the_same_minimisers(kind):
    rng = default_rng(1)
    M, W = rng.integers(-9, 10, (30, 70)), np.sign(planted(70, 3, 101, rng))
    M, B = M.astype(kind), (M @ W).astype(kind)
    B.flags.writeable = False
    assert np.allclose(minimise_l1(M, B), W, atol=1e-6)
    assert np.allclose(minimise_l1(M[::-1], np.asfortranarray(B)[::-1, ::2]), W[:, ::2], atol=1e-6)
    assert np.array_equal(minimise_l1(M, B, integral=True), W)


def test_weights_of_very_different_sizes_are_all_found():
    rng = default_rng(2)
    M, w = rng.standard_normal((40, 90)), np.zeros(90)
    w[[3, 30, 60, 80]] = 1e3, -1, 1e-2, 1e-3
    assert minimise_l1(M, M @ w) == pytest.approx(w, abs=1e-10)


def test_a_right_hand_side_outside_the_range_stands_for_the_nearest_inside(either_way):
    M = np.array([[1.0, 2, 0], [1, 2, 0]])
    assert minimise_l1(M, np.array([1.0, 3])) == pytest.approx([0, 1, 0])


def test_short_rows_count_for_little_in_the_nearest_right_hand_side():
    assert minimise_l1(np.array([[1], [1e-6]]), np.array([1, 0.01])) == pytest.approx([1])


@pytest.mark.parametrize("stored", [lambda M: M.round(6), np.float32], ids=["rounded", "single"])
def test_rounding_errors_in_a_matrix_of_low_rank_are_no_equations(stored, either_way):
    rng = default_rng(0)
    M, W = rng.standard_normal((40, 25)) @ rng.standard_normal((25, 60)), planted(60, 2, 6, rng)
    B = M @ W + 1e-4 * rng.standard_normal((40, 6))
    assert np.abs(minimise_l1(stored(M), B) - W).max() < 1e-3


@pytest.mark.parametrize("width", [0.01, 0.05])
def test_the_weak_equations_of_a_blur_are_met(width):
    M = np.exp(-((np.linspace(0, 1, 30)[:, None] - np.linspace(0, 1, 70)) ** 2) / width)
    W = planted(70, 7, 30, default_rng(0))
    found = minimise_l1(M, M @ W)
    assert (np.abs(M @ (found - W)).max(axis=0) < 1e-6 * np.abs(M @ W).max(axis=0)).all()
    assert (np.abs(found).sum(axis=0) < (1 + 1e-5) * np.abs(W).sum(axis=0)).all()


@pytest.mark.parametrize(
    ("M", "b", "w"),
    [
        ([[2000, 1]], [2001], [1.0005, 0]),
        ([[1, 2]], [2e-6], [0, 1e-6]),
        ([[1, 2]], [2**25 + 2], [0, 2**24 + 1]),
    ],
)
def test_rounding_to_integers_never_spoils_a_solution(M, b, w, either_way):
    assert minimise_l1(M, b, integral=True) == pytest.approx(w, rel=1e-9)


def test_an_answer_that_nothing_proves_is_not_returned(monkeypatch):
    monkeypatch.setattr(factorised, "is_built", lambda _: False)
    monkeypatch.setattr(factorised, "optimal_vertices", lambda Q, B, W, _: (W, np.array([False])))
    rng = default_rng(0)
    with pytest.raises(InputError, match="could be proved"):
        minimise_l1(rng.standard_normal((10, 30)), rng.standard_normal(10))


def test_any_number_of_threads_gives_the_same_bits():
    rng = default_rng(3)
    M = rng.standard_normal((100, 300))
    B = M @ planted(300, 4, 1500, rng)
    assert np.array_equal(minimise_l1(M, B, jobs=1), minimise_l1(M, B, jobs=3))


@needs_kernel
@pytest.mark.parametrize("non_zeros", [8, 25, 200])
def test_samples_without_ties_need_no_slower_method(non_zeros, monkeypatch):
    monkeypatch.delattr(factorised, "douglas_rachford")
    rng = default_rng(4)
    M, W = rng.standard_normal((60, 200)), planted(200, non_zeros, 100, rng)
    found = minimise_l1(M, M @ W)
    assert np.allclose(M @ found, M @ W, rtol=0, atol=1e-9)
    assert np.allclose(found[:, :3], minimise_l1(M, M @ W[:, :3], "highs"), rtol=0, atol=1e-7)


@needs_kernel
def test_the_kernel_stops_at_the_deadline():
    from satl0.sparse.pursuit_kernel import Projection

    rng = default_rng(5)
    Q = np.linalg.qr(rng.standard_normal((400, 100)))[0].T
    C, W = rng.standard_normal((100, 100)), np.empty((100, 400))
    assert Projection(Q, Q).solve(C[:, :2], W[:2], 1e-9, 0, NEVER).all()
    with pytest.raises(OutOfTime):
        Projection(Q, Q).solve(C, W, 1e-9, 0, Deadline(0))
