import numpy as np
import pytest
from scipy import sparse

from satl0.process.deadline import NEVER
from satl0.sparse.l1 import minimise_l1
from satl0.sparse.primal_dual import primal_dual


def problem(seed, sparsity, signs):
    rng = np.random.default_rng(seed)
    M = rng.standard_normal((25, 50)) * (rng.random((25, 50)) < 0.5)
    W = np.zeros((50, 6))
    for w in W.T:
        values = rng.choice([-1, 1], sparsity) if signs else 7 * rng.standard_normal(sparsity)
        w[rng.choice(50, sparsity, replace=False)] = values
    return M, W


@pytest.mark.parametrize("solver", ["batch", primal_dual, "highs"])
@pytest.mark.parametrize("sparsity", [3, 20])
def test_the_minimum_is_that_of_cvxpy(solver, sparsity):
    M, planted = problem(sparsity, sparsity, signs=False)
    B = M @ planted
    W, reference = minimise_l1(M, B, solver), minimise_l1(M, B, "cvxpy")
    assert np.abs(M @ W - B).max() < 2e-3 * np.abs(B).max()
    assert np.abs(W).sum(axis=0) == pytest.approx(np.abs(reference).sum(axis=0), rel=2e-3)


@pytest.mark.parametrize("solver", ["batch", primal_dual])
@pytest.mark.parametrize("seed", range(3))
def test_stopping_at_an_integer_solution_gives_that_of_cvxpy(solver, seed):
    M, planted = problem(seed, 3, signs=True)
    W = minimise_l1(sparse.csr_array(M), M @ planted, solver, integral=True)
    assert np.allclose(W, minimise_l1(M, M @ planted, "cvxpy"), atol=1e-4)


def test_a_zero_right_hand_side_gives_zero():
    M, _ = problem(0, 3, signs=True)
    assert not primal_dual(M, np.zeros((25, 2)), False, NEVER).any()
    assert not minimise_l1(M, np.zeros((25, 2))).any()
