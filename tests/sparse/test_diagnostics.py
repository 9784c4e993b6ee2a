import numpy as np
import pytest
from scipy import sparse

from satl0.base.errors import InputError
from satl0.sparse import diagnostics as d


def with_kernel(v):
    return np.eye(len(v)) - np.outer(v, v) / np.dot(v, v)


def test_rank_agrees_with_numpy():
    rng = np.random.default_rng(0)
    for _ in range(60):
        shape = rng.integers(1, 12, 2)
        M = rng.integers(-1, 2, shape) * (rng.random(shape) < rng.random())
        assert d.rank(M) == d.rank(sparse.csr_array(M)) == np.linalg.matrix_rank(M)


def test_a_large_matrix_has_a_rank_if_its_blocks_are_small():
    assert d.rank(sparse.kron(sparse.eye_array(200), np.ones((20, 20)))) == 200
    with pytest.raises(d.TooLarge):
        d.rank(sparse.diags_array([1.0, 1, 1], offsets=[-1, 0, 1], shape=(4000, 4000)))


@pytest.mark.parametrize("shape", [(5, 9), (260, 230)])
def test_stable_rank_and_coherence_follow_their_definitions(shape):
    M = np.random.default_rng(0).standard_normal(shape)
    U = M / np.linalg.norm(M, axis=0)
    assert d.stable_rank(M) == pytest.approx((M**2).sum() / np.linalg.norm(M, 2) ** 2, rel=1e-3)
    assert d.coherence(M) == pytest.approx(np.abs(np.triu(U.T @ U, 1)).max())


def test_rip_of_known_matrices():
    assert d.rip_lower_bound(np.eye(5), 3) == pytest.approx(0)
    assert d.rip_lower_bound(np.diag([1, 1.5, 1]), 1) == pytest.approx(0.5)
    assert d.rip_lower_bound(np.array([[1, 1, 0], [0, 0, 1]]), 2) == pytest.approx(1)


@pytest.mark.parametrize(
    ("v", "order", "share"),
    [([1, -1, 1, 1, -1], 2, 0.4), ([1, -1, 1, 1], 2, 0.5), ([1, 5, -1, 1], 1, 0.625)],
)
def test_nsp_of_a_known_kernel(v, order, share):
    M = with_kernel(v)
    assert d.nsp_share(M, order) == pytest.approx(share)
    assert d.nsp_share_at_least(M, order) == pytest.approx(share)
    assert d.has_nsp(M, order) == (share < 0.5)


def test_the_bounds_enclose_the_exact_share():
    for M in np.random.default_rng(0).standard_normal((5, 5, 8)):
        exact = d.nsp_share(M, 1)
        assert d.nsp_share_at_least(M, 1) - 1e-7 <= exact <= d.nsp_share_at_most(M, 1)


def test_the_exact_test_refuses_what_it_cannot_do():
    assert d.has_nsp(np.eye(50), 20)
    with pytest.raises(d.TooLarge, match="linear programs"):
        d.has_nsp(np.ones((2, 50)), 5)
    with pytest.raises(InputError, match="order"):
        d.has_nsp(np.eye(3), 0)
