"""Curriculum I on any A and x: construction (18), and the tree extension of section 4.2."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.base.errors import InputError
from satl0.base.seeds import Seed, as_generator
from satl0.curriculum.build import grow
from satl0.curriculum.codes import sparse_codes
from satl0.curriculum.columns import random_signs
from satl0.curriculum.precondition import preconditioner
from satl0.curriculum.size import require_room, require_sizes, tree_entries
from satl0.curriculum.tree import Curriculum, Node
from satl0.sparse.operands import as_count, as_matrix, as_span, as_vector, require_type


def curriculum_one(
    A: Matrix,
    x: Array,
    *,
    depth: int = 2,
    columns: int = 8,
    balance: bool = True,
    samples: int = 400,
    sparsity: tuple[int, int] = (1, 1),
    seed: Seed = 0,
) -> Curriculum:
    """The tree of Proposition 4.2, cut from X = S Z^T + D R (I - Z Z^T). x is a root column.

    With `balance`, R is Gaussian and D = 1 / ||T A_J||_F on each patch J, as in the proof. Without,
    R holds signs and D = I, as in the experiments.
    """
    require_sizes(depth, columns, samples)
    A, sparsity = as_matrix(A, "A"), as_span(sparsity, "sparsity")
    rng, x = as_generator(seed), as_vector(x, "x", A.shape[1]).astype(float)
    columns, samples = as_count(columns, "columns"), as_count(samples, "samples")
    q = 2 ** as_count(depth, "depth", least=0)
    if not 1 < q <= np.count_nonzero(x):
        raise InputError(
            f"x must fit A, and have a non-zero for each of the {q} leaves (two or more)"
        )
    dense = q * int(columns) * (len(x) + q * int(columns))  # X and the projection below
    require_room(dense + tree_entries(A, depth, samples + columns, columns))
    patches = np.array_split(np.flatnonzero(x), q)
    S, R, D = np.zeros((len(x), q)), np.zeros((len(x), q * columns)), np.ones(len(x))
    for leaf, J in enumerate(patches):
        S[J, leaf] = x[J]
        shape, K = (len(J), columns), slice(leaf * columns, (leaf + 1) * columns)
        R[J, K] = rng.standard_normal(shape) if balance else random_signs(shape, rng)
    if balance:
        TA = preconditioner(A, S) @ A
        for J in patches:
            D[J] = 1 / np.linalg.norm(TA[:, J])
    Z = np.eye(q * columns)[:, ::columns]
    X = S @ Z.T + D[:, None] * R @ (np.eye(len(Z)) - Z @ Z.T)

    leaves = [sparse.csc_array(block) for block in np.hsplit(X, q)]
    root = grow(leaves, depth, lambda: sparse_codes(columns, samples, sparsity, rng))
    return Curriculum(A, root, sparse.csc_array(S), "I")


def extend(
    curriculum: Curriculum,
    *,
    depth: int = 1,
    columns: int = 2,
    samples: int = 40,
    seed: Seed = 0,
) -> Curriculum:
    """Hang a new tree under each column of each leaf, so that the new leaves are sparser still.

    At the break between the trees each sample is a single column (Remark 4.5).
    """
    require_sizes(depth, columns, samples)
    require_type(curriculum, "curriculum", Curriculum)
    depth, columns = as_count(depth, "depth"), as_count(columns, "columns")
    samples = as_count(samples, "samples")
    trees = sum(node.X.shape[1] for _, node in curriculum.root.walk() if not node.children)
    require_room(trees * tree_entries(curriculum.A, depth, samples + columns, columns))
    rng = as_generator(seed)

    def tree_for(x: Array) -> Node:
        sizes = {"depth": depth, "columns": columns, "samples": samples}
        return curriculum_one(
            curriculum.A, x, balance=True, sparsity=(1, 1), seed=rng, **sizes
        ).root

    def extended(node: Node) -> Node:
        if node.children:
            return replace(node, children=tuple(map(extended, node.children)))
        each_column = sparse.eye_array(node.X.shape[1], format="csc")
        return Node(node.X, each_column, tuple(map(tree_for, node.X.T.toarray())))

    return replace(curriculum, root=extended(curriculum.root))
