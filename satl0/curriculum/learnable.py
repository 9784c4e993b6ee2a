"""The conditions of Definition 3.5, node by node. They suffice for learning, but aren't needed.

t_easy, the paper's t-bar, is the most columns in one of a node's samples, and t is t_easy times the
sparsity of W. Conditions 2 and 5 ask nothing of a given tree: they name its gamma and its SCALE.

Condition 4, the null space property, is too costly to test exactly on all but tiny matrices, so
`_settle_nsp` tries counterexamples and upper bounds first. Condition 7, the sampling condition
(A1), can fail but never hold, since the paper gives its constant no value.
"""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import islice
from math import isqrt, log

import numpy as np
from scipy import sparse

from satl0.base.arrays import Matrix, Sparse
from satl0.curriculum.tree import Curriculum, Node
from satl0.factor.scale import normalise
from satl0.sparse import diagnostics
from satl0.sparse.diagnostics import NSP_LIMIT, TooLarge, column_sparsity, dense, rank
from satl0.sparse.l1 import minimise_l1
from satl0.sparse.operands import require_type
from satl0.sparse.signed import clause_blocks, fold

_BLOCKS_SEARCHED = 20  # of X_child, each alone, for a counterexample to the null space property
_LINEAR_PROGRAMS = 200  # the most that the exact test of that property may take at one node


class Verdict(Enum):
    HOLDS = "holds"
    FAILS = "fails"
    UNDECIDED = "not decided"


@dataclass(frozen=True)
class Condition:
    """`number` is the condition's in Definition 3.5, and `figure` is what the verdict rests on."""

    number: int
    name: str
    verdict: Verdict
    figure: str


_Finding = tuple[Verdict, str]


def conditions(curriculum: Curriculum) -> list[list[Condition]]:
    """For each node, in the order of `Node.walk`, the conditions that apply to it."""
    require_type(curriculum, "curriculum", Curriculum)
    A, nodes = curriculum.A, [node for _, node in curriculum.root.walk()]
    discrete = curriculum.discrete
    scale = "snap to -1, 0, 1" if discrete else "unit columns of A X"
    parts = clause_blocks(A)

    def at(node: Node) -> list[Condition]:
        found = [
            Condition(3, "full column rank", *_full_rank(node.X)),
            Condition(5, "SCALE", Verdict.HOLDS, scale),
            Condition(7, "sampling (A1)", *_sampling(node.Z)),
        ]
        if node.children:
            X_child = node.X_child
            split, ratio = _split(node, X_child)
            scaled = X_child if discrete else normalise(X_child, A)
            nsp = _null_space(A, scaled, ratio * column_sparsity(node.Z))
            found += [
                Condition(1, "X = X_child W", *split),
                Condition(2, "few children", Verdict.HOLDS, f"gamma = {len(node.children)}"),
                Condition(4, "null space property", *nsp),
            ]
        else:
            found.append(Condition(6, "leaf solver (A2)", *_leaf_solver(parts, node)))
        return sorted(found, key=lambda condition: condition.number)

    return [at(node) for node in nodes]


def _split(node: Node, X_child: Sparse) -> tuple[_Finding, int]:
    """Condition 1, that X = X_child W for a sparse W. Also gives t / t_easy, or 0 if no W is known.

    s_i is the most non-zeros in a column of X, and s_j the most in a column of any child.
    """
    parts = [child.X for child in node.children]
    if all(X.shape == node.X.shape for X in parts) and not (sum(parts) != node.X).nnz:
        ratio = len(parts)
    else:
        try:
            both = dense(sparse.hstack([X_child, node.X]))
        except TooLarge:
            return (Verdict.UNDECIDED, "too large to search for W"), 0
        M, X = np.hsplit(both, [X_child.shape[1]])
        if not np.allclose(M @ np.linalg.lstsq(M, X, rcond=None)[0], X, atol=1e-6):
            return (Verdict.FAILS, "X is not in the span of the children"), 0
        ratio = max(1, column_sparsity(np.abs(minimise_l1(M, X, "highs")) > 1e-6))
    s_i, s_j = column_sparsity(node.X), column_sparsity(X_child)
    return (Verdict.HOLDS, f"t/t_easy = {ratio}, s_i = {s_i:,}, s_j = {s_j:,}"), ratio


def _full_rank(X: Sparse) -> _Finding:
    try:
        found = rank(X)
    except TooLarge:
        return Verdict.UNDECIDED, "too large for a rank"
    verdict = Verdict.HOLDS if found == X.shape[1] else Verdict.FAILS
    return verdict, f"rank {found:,} of {X.shape[1]:,}"


def _null_space(A: Matrix, X_child: Sparse, t: int) -> _Finding:
    if not t:
        return Verdict.UNDECIDED, "t is not known"
    order = min(isqrt(2 * t * t), X_child.shape[1])
    verdict, reason = _settle_nsp(sparse.csc_array(A @ X_child), X_child, order)
    return verdict, f"order {order:,}: {reason}"


def _settle_nsp(M: Sparse, X_child: Sparse, order: int) -> _Finding:
    """Whether M has the null space property of this order, by the cheapest argument that decides.

    Counterexamples are first sought in single blocks of columns, because a kernel vector of some
    columns, padded with zeros, is a kernel vector of M.
    """
    for K in [*islice(diagnostics.blocks(X_child), _BLOCKS_SEARCHED), np.arange(M.shape[1])]:
        with suppress(TooLarge):
            if (share := diagnostics.nsp_share_at_least(M[:, K], order)) >= NSP_LIMIT:
                return Verdict.FAILS, f"that many entries hold {share:.0%} of a kernel vector"
    with suppress(TooLarge):
        if rank(M) == M.shape[1]:
            return Verdict.HOLDS, "A X_child has no kernel"
    with suppress(TooLarge):
        if (share := diagnostics.nsp_share_at_most(M, order)) < NSP_LIMIT:
            return Verdict.HOLDS, f"coherence bounds their share of a kernel vector by {share:.1%}"
    with suppress(TooLarge):
        if (share := diagnostics.nsp_share_by_entries(M, order)) < NSP_LIMIT:
            kernel = f"a kernel of dimension {M.shape[1] - rank(M):,}"
            return Verdict.HOLDS, f"in {kernel}, linear programs bound their share by {share:.1%}"
    with suppress(TooLarge):
        share = diagnostics.nsp_share(M, order, _LINEAR_PROGRAMS)
        verdict = Verdict.HOLDS if share < NSP_LIMIT else Verdict.FAILS
        return verdict, f"that many entries hold up to {share:.1%} of a kernel vector"
    return Verdict.UNDECIDED, "no counterexample found, and too large for the exact test"


def _leaf_solver(parts: tuple[Sparse, Sparse] | None, leaf: Node) -> _Finding:
    """Least squares is exact if b2 shows the leaf's variables J and (C - D)_J has no kernel."""
    if parts is None:
        return Verdict.UNDECIDED, "no signed system, so it rests on brute force"
    Y = sparse.csr_array(leaf.X @ leaf.Z)
    J = fold(abs(Y)).sum(axis=1) > 0
    if (abs(fold(Y)).sum(axis=1)[J] == 0).any():
        return Verdict.UNDECIDED, "the identity rows hide some of the leaf's variables"
    verdict, figure = _full_rank((parts[0] - parts[1])[:, J])
    # Where least squares fails, another solver may not.
    return verdict if verdict == Verdict.HOLDS else Verdict.UNDECIDED, f"(C - D)_J: {figure}"


def _sampling(Z: Sparse) -> _Finding:
    """Of the bounds (6), only t_easy >= 2 is free of the constant c, which has no stated value."""
    (p, q), t_easy = Z.shape, column_sparsity(Z)
    if t_easy < 2:
        return Verdict.FAILS, f"t_easy = {t_easy}, under 2"
    wanted = round((p * log(p)) ** 2)
    return Verdict.UNDECIDED, f"t_easy = {t_easy:,}; {q:,} samples against c * {wanted:,}"
