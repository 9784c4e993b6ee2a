import numpy as np
import pytest
from scipy import sparse

from satl0.base.errors import OptionError, OutOfTime
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.certificate import polish
from satl0.sparse.l1 import minimise_l1
from satl0.sparse.primal_dual import primal_dual
from satl0.sparse.row_space import RowSpace

WHITENING = ["batch", "omp", "gradient"]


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
    pytest.importorskip("cvxpy")
    M, planted = problem(sparsity, sparsity, signs=False)
    B = M @ planted
    W, reference = minimise_l1(M, B, solver), minimise_l1(M, B, "cvxpy")
    assert np.abs(M @ W - B).max() < 2e-3 * np.abs(B).max()
    assert np.abs(W).sum(axis=0) == pytest.approx(np.abs(reference).sum(axis=0), rel=2e-3)


@pytest.mark.parametrize("solver", [*WHITENING, primal_dual])
@pytest.mark.parametrize("seed", range(3))
def test_stopping_at_an_integer_solution_gives_that_of_cvxpy(solver, seed):
    pytest.importorskip("cvxpy")
    M, planted = problem(seed, 3, signs=True)
    W = minimise_l1(sparse.csr_array(M), M @ planted, solver, integral=True)
    assert np.allclose(W, minimise_l1(M, M @ planted, "cvxpy"), atol=1e-4)


def test_a_zero_right_hand_side_gives_zero():
    M, _ = problem(0, 3, signs=True)
    assert not primal_dual(M, np.zeros((25, 2)), False, NEVER).any()
    for solver in WHITENING:
        assert not minimise_l1(M, np.zeros((25, 2)), solver).any()


@pytest.mark.parametrize("solver", WHITENING)
@pytest.mark.parametrize("copies", [1, 3])
def test_sparse_solutions_are_recovered_across_chunks_and_with_dependent_rows(solver, copies):
    M, planted = problem(1, 2, signs=False)
    M = np.tile(M, (copies, 1))
    planted = planted[:, np.random.default_rng(0).integers(6, size=2000)]
    assert np.abs(minimise_l1(M, M @ planted, solver) - planted).max() < 1e-3


@pytest.mark.parametrize("solver", WHITENING)
def test_empty_and_repeated_columns_do_no_harm(solver):
    M, planted = problem(2, 2, signs=False)
    B, M = M @ planted, np.hstack([M, M, np.zeros((25, 1))])
    W = minimise_l1(M, B, solver)
    assert np.abs(M @ W - B).max() < 1e-3
    assert np.abs(W).sum(axis=0) == pytest.approx(np.abs(planted).sum(axis=0), rel=1e-3)


def test_omp_solves_a_system_with_no_sparse_solution():
    M, planted = problem(0, 40, signs=False)
    assert np.abs(M @ (minimise_l1(M, M @ planted, "omp") - planted)).max() < 0.05


def test_the_certificate_refuses_a_sparser_solution_of_greater_norm():
    M = np.hstack([np.eye(4), [[0.2], [0.2], [0], [0]]])
    space = RowSpace(M)
    Q, C = space.Q, space.whitened(np.tile([[1.0], [1], [0], [0]], 2))
    candidates = np.array([[1.0, 1, 0, 0, 0], [0, 0, 0, 0, 5]])
    W, proved = polish(Q, C, 0.8 * candidates, np.sign(candidates))
    assert np.allclose(W, candidates)
    assert proved.tolist() == [True, False]


@pytest.mark.parametrize("solver", WHITENING)
def test_a_passed_deadline_stops_the_solver(solver):
    M, planted = problem(0, 3, signs=True)
    with pytest.raises(OutOfTime):
        minimise_l1(M, M @ planted, solver, deadline=Deadline.after(-1))


@pytest.mark.parametrize("solver", ["omp", "gradient"])
def test_a_system_too_large_to_factorise_is_refused(solver):
    with pytest.raises(OptionError, match="--l1 batch"):
        minimise_l1(sparse.eye_array(6000, format="csr"), np.ones((6000, 1)), solver)
