from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import sparse

from satl0.curriculum.build import curriculum_around
from satl0.experiments.table_one import random_signed_system
from satl0.factor.group import group
from satl0.factor.samples import Samples
from satl0.factor.scale import same_columns
from satl0.student.train import train

BLOCKS, COLUMNS, VARIABLES = 3, 8, 74  # the blocks differ in size


def tree_without(unseen, fill="assignments", seed=0):
    """A tree whose root's samples never use the columns `unseen`."""
    rng = default_rng(seed)
    y = rng.integers(0, 2, VARIABLES)
    A, x = random_signed_system(VARIABLES, 120, rng), np.concatenate([y, 1 - y])
    sizes = {"depth": 1, "blocks": BLOCKS, "columns": COLUMNS, "samples": 64}
    tree = curriculum_around(A, x, "III", fill=fill, seed=rng, **sizes)
    Z = tree.root.Z.toarray()
    Z[unseen] = 0
    return replace(tree, root=replace(tree.root, Z=sparse.csc_array(Z)))


def root_samples(tree, flip=False):
    """The children's columns come in a random order, and with `flip` with random signs."""
    rng, root = default_rng(0), tree.root
    knowledge = sparse.hstack([child.X for child in root.children], format="csc")
    codes = np.vstack([root.Z.toarray()] * len(root.children))
    order = rng.permutation(len(codes))
    signs = rng.choice([-1.0, 1.0] if flip else [1.0], len(codes))
    knowledge, codes = (
        knowledge[:, order] @ sparse.diags_array(signs),
        signs[:, None] * codes[order],
    )
    Y = (root.X @ root.Z).toarray()
    return Samples(Y, BLOCKS * COLUMNS, BLOCKS, BLOCKS, knowledge=knowledge, codes=codes)


def spans(X, other):
    both = sparse.hstack([X, other]).toarray()
    return np.linalg.matrix_rank(both) == np.linalg.matrix_rank(X.toarray())


@pytest.mark.parametrize("fill", ["assignments", "signs"])
def test_samples_that_show_every_column_need_no_children(fill):
    tree = tree_without([], fill)
    alone = replace(root_samples(tree), knowledge=None, codes=None)
    assert same_columns(group(alone, default_rng(0)), tree.root.X)


@pytest.mark.parametrize("seed", range(3))
def test_the_children_supply_the_last_column_of_each_block(seed):
    tree = tree_without([1, COLUMNS + 2, 2 * COLUMNS + 3], seed=seed)
    samples = root_samples(tree)
    assert same_columns(group(samples, default_rng(0)), tree.root.X)
    alone = group(replace(samples, knowledge=None, codes=None), default_rng(0))
    assert alone.shape[1] == BLOCKS * (COLUMNS - 1)


def test_learnt_children_supply_it_too():
    tree = tree_without([1, COLUMNS + 2])
    assert same_columns(train(tree.lessons()).X, tree.root.X)


@pytest.mark.parametrize(
    "unseen, flip", [([1, 2], False), ([1], True), (list(range(COLUMNS)), False)]
)
def test_pieces_stay_apart_where_joining_them_would_be_a_guess(unseen, flip):
    tree = tree_without(unseen, "signs")
    X = group(root_samples(tree, flip), default_rng(0))
    pieces = len(unseen) * len(tree.root.children)
    assert X.shape[1] == BLOCKS * COLUMNS - len(unseen) + pieces
    assert spans(X, tree.root.X)


def test_zero_samples_show_nothing():
    assert group(Samples(np.zeros((8, 5)), 4, 2, 2), default_rng(0)).shape == (8, 0)
