"""Curricula I, II and III around a solution x of a signed system (sections 4.3 and 5.3).

1. The variables are split into leaves (`leaves.py`). In Curriculum III each leaf's variables are
   split further into blocks. In I and II a leaf is one block.
2. Each block gets columns on its variables. One of them is its piece of x, which is x on those
   variables. The others are decoys, and the *fill* says how they are drawn.
3. A parent's X is the sum of its children's (`grow`), so x is a sum of one root column from each
   block.
4. Each node gets sparse codes Z with entries -1, 0 and 1 (`codes.py`). Its lesson is B = A X Z.

The paper's fills (`columns.py`) let a reader pick out the pieces with no l1 solve. So the default
for III is the fill "assignments" (`decoys.py`), in which only the clause rows give them away.

`_RECIPES` has the default sizes. For "assignments" they aim to give the root's problem A X w = 1 a
kernel, since without one any linear solver would find w, and l1 would not be needed. Leaves that
are too small for the defaults get fewer columns, down to one, so a tiny formula has trivial
lessons. The default tree is learnt although it fails the sufficient conditions in `learnable.py`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.random import Generator
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import InputError, OptionError
from satl0.base.seeds import Seed, as_generator
from satl0.curriculum import columns as fills
from satl0.curriculum.codes import block_codes, sparse_codes
from satl0.curriculum.decoys import (
    SPARE_BITS,
    bits_for,
    disguised_leaf,
    variable_kinds,
    variables_to_hide_in,
)
from satl0.curriculum.leaves import colour_leaves
from satl0.curriculum.size import require_room, require_sizes, tree_entries
from satl0.curriculum.tree import Curriculum, Node
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.operands import as_count, as_matrix, as_span, as_vector
from satl0.sparse.signed import clause_blocks

# The columns that the root's X should have for each distinct equation of A X w = 1. With an excess
# of only a few percent, the least-squares solution would round to the model too.
_COLUMNS_PER_EQUATION = 1.15
# At depth 1 the root's samples mix the columns of all leaves at once. Blocks that are wide enough
# for a kernel would give some of them two minimisers, and the student would learn other columns.
_FLAT_BLOCK_VARIABLES, _FLAT_COLUMNS = 8, 16


@dataclass(frozen=True)
class _Recipe:
    """How one kind of curriculum fills its blocks, and its default sizes."""

    fill: Callable[[Array, int, Generator], Array] | None  # None stands for `disguised_leaf`
    room: Callable[[int], int]  # the most columns that a block of so many variables should have
    columns: int  # in a block
    samples_per_column: int  # a node's samples, for each column of one block
    block_variables: int = 8  # in Curriculum III; `variables_to_hide_in` may ask for more


_RECIPES = {
    ("I", None): _Recipe(fills.on_support, lambda size: (size + 1) // 2, 16, 16),
    ("II", None): _Recipe(fills.paired, lambda size: size, 16, 16),
    ("III", "signs"): _Recipe(fills.sign_patterns, lambda size: 2**size // 8, 32, 2),
    # A root block joins one block from each of four leaves. These sizes then give the root about
    # 0.86 columns for each variable, and the system of a 3SAT formula has about 0.75 equations for
    # each, so there is a kernel. Smaller blocks have too few typical assignments to hide the piece.
    ("III", "assignments"): _Recipe(None, lambda size: 2**size // 2**SPARE_BITS, 24, 2, 7),
}


def curriculum_around(
    A: Matrix,
    x: Array,
    kind: str = "III",
    *,
    fill: str | None = None,
    depth: int | None = None,
    leaves: Sequence[Array] | None = None,
    blocks: int | None = None,
    columns: int | None = None,
    samples: int | None = None,
    sparsity: tuple[int, int] | None = None,
    seed: Seed = 0,
    deadline: Deadline = NEVER,
    roles: Array | None = None,
) -> Curriculum:
    """A tree whose root class holds x = (y, z). Sizes that are not given are chosen to suit A.

    A must have the form [[C, D], [I, I]]. `kind` is "I", "II" or "III", and the `fill` of III is
    "assignments", the default, or "signs". The tree has 2^`depth` leaves, by default four, or more
    where the constraints need them.

    `leaves` lists each leaf's variables; by default they are chosen so that a student can solve
    each leaf's samples by least squares. In Curriculum III a node has `blocks` blocks. A block has
    `columns` columns, a node has `samples` samples, and in I and II a sample combines `sparsity[0]`
    to `sparsity[1]` columns. With "assignments", blocks get more variables if so many `columns`
    need them. `roles` numbers the variables' parts in a reduction, so that decoys can imitate each
    part.
    """
    require_sizes(depth, columns, samples)
    A = as_matrix(A, "A")
    x = as_vector(np.ravel(x) if isinstance(x, np.ndarray) else x, "x", A.shape[1])
    fill = fill or ("assignments" if kind == "III" else None)
    if (kind, fill) not in list(_RECIPES):
        raise OptionError("the curricula are I, II and III; III's fills are signs and assignments")
    if (parts := clause_blocks(A)) is None:
        raise InputError("A is no signed system: its last rows must be two identity blocks")
    recipe, rng, pairs = _RECIPES[kind, fill], as_generator(seed), np.reshape(x, (2, -1))
    if (np.abs(pairs).sum(axis=0) > 1).any() or (pairs % 1).any():
        raise InputError("x must fit A, with entries in {-1, 0, 1} and never both y[j] and z[j]")

    leaves = None if leaves is None else _checked_leaves(leaves, pairs.shape[1])
    blocks = as_count(blocks, "blocks") if blocks else None
    depth = _depth(depth, len(leaves) if leaves else pairs.shape[1])
    require_room(tree_entries(A, depth, samples or 0))  # colouring many leaves is slow already
    leaves = leaves or colour_leaves(parts[0] - parts[1], 2**depth, rng, deadline)
    smallest = min(map(len, leaves))
    flat = depth == 1 and not recipe.fill and not columns
    size = _FLAT_BLOCK_VARIABLES if flat else recipe.block_variables
    kinds = variable_kinds(*parts, roles)
    if not recipe.fill:
        to_hide = variables_to_hide_in(pairs[0] != 0, kinds)
        size = max(size, to_hide, bits_for(columns or 1) + SPARE_BITS)
    blocks = min(blocks or max(1, smallest // size), smallest) if kind == "III" else 1
    if columns and not recipe.fill and bits_for(columns) > smallest // blocks:
        most = 2 ** (smallest // blocks)
        raise InputError(f"this instance allows at most {most} columns in a block, not {columns}")
    room = max(1, recipe.room(min(64, smallest // blocks)))
    usual = recipe.columns if recipe.fill else _columns_for_kernel(parts[0], blocks, recipe, room)
    columns = columns or min(_FLAT_COLUMNS if flat else usual, room)
    # The student tells blocks apart by the samples in which they are active. That takes a few dozen
    # samples, however few columns there are.
    samples = samples or max(48, recipe.samples_per_column * columns)
    require_room(tree_entries(A, depth, samples + columns, blocks if kind == "III" else columns))
    # Factorising by l4 needs codes that are mostly zero, so with few columns a sample uses one.
    sparsity = as_span(sparsity or ((2, 2) if columns >= 12 else (1, 1)), "sparsity")
    # Fills put the piece first. All leaves shuffle alike, so that a parent adds up the pieces.
    order = rng.permuted(np.arange(blocks * columns).reshape(blocks, columns), axis=1).ravel()

    def leaf(variables: Array) -> Sparse:
        deadline.check()
        if recipe.fill is None:
            return disguised_leaf(pairs[0] != 0, kinds, variables, blocks, columns, rng)[:, order]
        matrices = []
        for _, alike in groupby(np.array_split(rng.permutation(variables), blocks), key=len):
            parts = np.array(list(alike))
            filled = recipe.fill(pairs[:, parts].swapaxes(0, 1), columns, rng)
            matrices.append(_place(filled, parts, pairs.shape[1]))
        return sparse.hstack(matrices, format="csc")[:, order]

    def codes() -> Sparse:
        if kind == "III":
            return block_codes(blocks, columns, samples, rng)
        return sparse_codes(columns, samples, sparsity, rng)

    leaf_matrices = [leaf(J) for J in leaves]
    pieces = np.flatnonzero(order % columns == 0)
    S = sparse.hstack([X[:, pieces] for X in leaf_matrices], format="csc")
    root = grow(leaf_matrices, depth, codes, blocks if kind == "III" else None)
    return Curriculum(A, root, S, kind, fill)


def grow(
    leaves: Sequence[Sparse], depth: int, codes: Callable[[], Sparse], blocks: int | None = None
) -> Node:
    """The tree in which each parent is the sum of its children, which is (10) with W = [I; I].

    It is binary, except that the last level takes all the leaves that are left.
    """
    if depth == 0:
        return Node(leaves[0], codes(), (), blocks)
    half = len(leaves) // 2
    groups = [[leaf] for leaf in leaves] if depth == 1 else [leaves[:half], leaves[half:]]
    children = tuple(grow(group, depth - 1, codes, blocks) for group in groups)
    X = sum((child.X for child in children[1:]), children[0].X)
    return Node(X, codes(), children, blocks)


def _columns_for_kernel(C: Sparse, blocks: int, recipe: _Recipe, room: int) -> int:
    """The columns of a block: the recipe's, or up to twice as many if a kernel needs them.

    The root's problem has an equation for each constraint and one for each block, since the
    identity rows of a block's variables are all alike in A X. With as many constraints as
    variables, A alone usually fixes x, and then no number of columns would make l1 necessary.
    """
    constraints, variables = C.shape
    needed = round(_COLUMNS_PER_EQUATION * (constraints + blocks) / blocks)
    within_reach = constraints < variables and needed <= min(room, 2 * recipe.columns)
    return max(recipe.columns, needed) if within_reach else recipe.columns


def _checked_leaves(leaves: Iterable[Array], variables: int) -> list[Array]:
    lists = [np.asarray(leaf) for leaf in leaves] if isinstance(leaves, Iterable) else None
    if lists is None or not all(
        J.ndim == 1 and J.size and J.dtype.kind in "iu" and 0 <= J.min() <= J.max() < variables
        for J in lists
    ):
        raise InputError(f"each leaf must list one or more variables from 0 to {variables - 1}")
    return lists


def _depth(wanted: int | None, most_leaves: int) -> int:
    deepest = most_leaves.bit_length() - 1
    depth = min(2, deepest) if wanted is None else wanted
    if not 1 <= depth <= deepest:
        raise InputError(f"this instance allows a depth from 1 to {deepest}, not {depth}")
    return depth


def _place(filled: Array, parts: Array, n: int) -> Sparse:
    """Put each block's columns, of shape (columns, 2, variables), on its variables' rows of X."""
    block, column, side, variable = places = np.nonzero(filled)
    return sparse.csc_array(
        (filled[places], (side * n + parts[block, variable], block * filled.shape[1] + column)),
        shape=(2 * n, len(filled) * filled.shape[1]),
        dtype=np.float32,
    )
