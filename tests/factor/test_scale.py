import numpy as np

from satl0.factor.scale import normalise, same_columns, snap

X = np.random.default_rng(0).integers(-1, 2, (30, 6)).astype(float)


def test_snapping_removes_scale_and_noise():
    noisy = (X + 0.08 * np.random.default_rng(1).standard_normal(X.shape)) * [9, 0.1, 1, 2, 3, 4]
    assert np.array_equal(snap(noisy).toarray(), X)


def test_normalising_gives_unit_columns_of_ax():
    A = np.random.default_rng(2).standard_normal((10, 30))
    assert np.allclose(np.linalg.norm(A @ normalise(X, A), axis=0), 1)


def test_equality_ignores_order_and_sign_but_not_an_entry():
    assert same_columns(X, -X[:, ::-1])
    changed = X.copy()
    changed[0, 0] = 1 - abs(changed[0, 0])
    assert not same_columns(X, changed)
    assert not same_columns(X, X[:, [0, 0, 2, 3, 4, 5]])
