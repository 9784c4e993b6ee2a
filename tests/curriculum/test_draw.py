"""Fresh hard members of a curriculum's class."""

import numpy as np
import pytest
from scipy import sparse

from satl0.base.errors import InputError
from satl0.curriculum.tree import Curriculum, Node


def curriculum(blocks=None):
    """X is the identity, so that a solution is its own code. Easy samples take two columns."""
    X = sparse.eye_array(12, format="csc")
    A = np.random.default_rng(0).standard_normal((5, 12))
    return Curriculum(A, Node(X, X[:, :6] + X[:, 6:], blocks=blocks), X, "III" if blocks else "I")


def test_members_are_twice_as_dense_as_easy_samples():
    tree = curriculum()
    B, x = tree.draw(20)
    assert np.allclose(tree.A @ x, B) and (np.abs(x).sum(axis=0) == 4).all()
    assert (np.abs(tree.draw(20, sparsity=7)[1]).sum(axis=0) == 7).all()
    assert np.array_equal(x, tree.draw(20)[1]) and not np.array_equal(x, tree.draw(20, seed=1)[1])


def test_members_take_one_column_from_each_block():
    x = np.abs(curriculum(blocks=3).draw(50)[1])
    assert (x.reshape(3, 4, 50).sum(axis=1) == 1).all() and x.any(axis=1).all()


def test_too_many_columns_are_refused():
    with pytest.raises(InputError, match="at most 3"):
        curriculum(blocks=3).draw(1, sparsity=4)
