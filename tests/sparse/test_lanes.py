import numpy as np
import pytest
from numpy.random import default_rng
from scipy import sparse

from satl0.base.errors import OutOfTime
from satl0.base.kernels import is_built
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse import l1
from satl0.sparse.l1 import minimise_l1
from satl0.sparse.power_iteration import largest_symmetric_eigenvalue
from satl0.sparse.remainder import solve_remainder

needs_kernel = pytest.mark.skipif(
    not is_built("satl0.sparse.primal_dual_kernel"), reason="needs the compiled kernel"
)


def problem(samples, width=7):
    """More columns than rows, in runs that share their rows."""
    rng = default_rng(width)
    pattern = np.repeat(rng.random((300, 700 // width)) < 0.06, width, axis=1)
    M = sparse.csc_array(pattern * rng.standard_normal(pattern.shape))
    W = (rng.random((700, samples)) < 0.01) * rng.choice([-2, -1, 1], (700, samples))
    return M, W


@needs_kernel
@pytest.mark.parametrize("width", [1, 7])
@pytest.mark.parametrize("jobs", [1, 3])
def test_sparse_integers_are_recovered_by_any_number_of_threads(width, jobs):
    M, W = problem(37, width)
    assert np.array_equal(minimise_l1(M, M @ W, integral=True, jobs=jobs), W)


def test_they_are_recovered_without_the_kernel(monkeypatch):
    monkeypatch.setattr(l1, "is_built", lambda kernel: False)
    monkeypatch.delattr(l1, "primal_dual_in_lanes")
    M, W = problem(5)
    assert np.array_equal(minimise_l1(M, M @ W, integral=True), W)


@needs_kernel
def test_a_fractional_minimiser_is_not_rounded():
    M, W = problem(4)
    W = W * np.array([1, 0.4, 1, 0])
    assert np.allclose(minimise_l1(M, M @ W, integral=True), W, atol=0.05)


def test_threads_stop_at_the_deadline():
    M, W = problem(37)
    with pytest.raises(OutOfTime):
        minimise_l1(M, M @ W, integral=True, deadline=Deadline(0), jobs=2)


def test_a_remainder_is_solved_only_if_the_weights_at_rest_are_right():
    M, W = problem(1)
    w, labels = W[:, 0].astype(float), np.arange(700) // 7
    b = M @ w
    w[[3, 100]] += 0.7
    assert np.array_equal(solve_remainder(M, b, w, labels, NEVER), W[:, 0])
    w[500] += 1
    assert solve_remainder(M, b, w, labels, NEVER) is None


@pytest.mark.parametrize("values", [[2.0], [3.0, 3.0, 3.0], [*np.linspace(0, 1, 500), 1.5]])
def test_lanczos_finds_the_largest_eigenvalue(values):
    found = largest_symmetric_eigenvalue(lambda v: np.array(values) * v, len(values), 14)
    assert found == pytest.approx(max(values))
