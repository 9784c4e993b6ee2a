"""The lines that `satl0 inspect` prints: one function for each kind of object."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from satl0.base.arrays import Matrix
from satl0.curriculum.learnable import conditions
from satl0.curriculum.tree import Curriculum
from satl0.formula.blocks import Kind
from satl0.reduction.system import System
from satl0.sparse import diagnostics
from satl0.student.tree import TreeStudent

_RIP_ORDER = 8  # the sparsity at which the restricted isometry property (RIP) is sampled
_ALWAYS_COUNTED = (Kind.CLAUSE, Kind.EXACTLY_ONE)  # other kinds are named where they occur


def describe_instance(system: System) -> Iterator[str]:
    formula, n = system.formula, len(system.variables)
    kinds = (kind for kind in Kind if kind in _ALWAYS_COUNTED or formula.rows(kind))
    counts = ", ".join(f"{len(formula.rows(kind)):,} {kind.value}" for kind in kinds)
    yield f"instance: {formula.variables:,} variables, {counts}"
    yield f"as 1-in-3-SAT: {n:,} variables, {system.A.shape[0] - n:,} constraints"
    yield f"a model is a solution of A x = 1 with {n:,} non-zeros"
    yield from describe_measurements("A", system.A)


def describe_curriculum(curriculum: Curriculum) -> Iterator[str]:
    nodes = list(curriculum.root.walk())
    fill = f" ({curriculum.fill})" if curriculum.fill else ""
    yield f"curriculum {curriculum.kind}{fill}: depth {curriculum.depth}, {len(nodes):,} nodes"
    yield f"witness from: {curriculum.witness_from or 'not recorded'}"
    yield from describe_measurements("A", curriculum.A)
    equations = curriculum.A.shape[0]
    curriculum = replace(curriculum, A=_without_empty_rows(curriculum.A))
    yield "Numbered lines are the conditions of Definition 3.5: sufficient to learn, not necessary."
    yield "The default tree is learnt although it fails some of them."
    names = _names(depth for depth, _ in nodes)
    for name, (_, node), found in zip(names, nodes, conditions(curriculum), strict=True):
        yield ""
        yield f"{name}: {node.Z.shape[1]:,} samples"
        lines = list(describe_matrix("X", node.X))
        kernel, exact = diagnostics.kernel_dimension(curriculum.A @ node.X)
        lines.append(f"A X: kernel of dimension {'' if exact else 'at least '}{kernel:,}")
        if node.children:
            product = sparse.csc_array(curriculum.A @ node.X_child)
            product.resize(equations, product.shape[1])  # so that its true shape is printed
            lines += describe_measurements("A X_child", product)
        lines += (f"{c.number}. {c.name:<20} {c.verdict.value:<12} {c.figure}" for c in found)
        yield from (f"  {line}" for line in lines)


def describe_student(student: TreeStudent) -> Iterator[str]:
    nodes = list(student.root.walk())
    yield f"student: depth {max(depth for depth, _ in nodes)}, {len(nodes):,} nodes"
    yield f"witness from: {student.witness_from or 'not recorded'}"
    for name, (_, node) in zip(_names(depth for depth, _ in nodes), nodes, strict=True):
        yield ""
        yield (
            f"{name}: {node.validated:,} of {node.samples:,} samples validated, "
            f"solved by {node.solved_by}"
        )
        yield from (f"  {line}" for line in describe_matrix("X", node.X))


def describe_matrix(name: str, M: Matrix) -> Iterator[str]:
    M = sparse.csc_array(M)
    yield (
        f"{name}: {M.shape[0]:,} x {M.shape[1]:,}, {M.count_nonzero():,} non-zeros, "
        f"at most {diagnostics.column_sparsity(M):,} in a column"
    )
    M = _without_empty_rows(M)
    yield (
        f"  rank {_figure(diagnostics.rank, M, ',')}, "
        f"stable rank {diagnostics.stable_rank(M):,.1f}, "
        f"coherence {_figure(diagnostics.coherence, M, '.3f')}"
    )


def describe_measurements(name: str, M: Matrix) -> Iterator[str]:
    """A matrix that l1 has to invert, so that its RIP matters too."""
    yield from describe_matrix(name, M)
    U = diagnostics.unit_columns(_without_empty_rows(M))
    if order := min(_RIP_ORDER, U.shape[1]):
        yield (
            f"  RIP constant of order {order}, unit columns: at least "
            f"{diagnostics.rip_lower_bound(U, order):.3f} (a lower bound, from sampled supports)"
        )


def _without_empty_rows(M: Matrix) -> Matrix:
    """M without its empty rows, if it has more rows than entries.

    Empty rows change no figure. A small stored file can claim millions of them, and each would take
    time and memory.
    """
    if not sparse.issparse(M) or M.shape[0] <= M.nnz:
        return M
    M = sparse.csc_array(M)
    used, rows = np.unique(M.indices, return_inverse=True)
    return sparse.csc_array((M.data, rows, M.indptr), (max(1, len(used)), M.shape[1]))


def _figure(measure: Callable[[Matrix], float], M: Matrix, style: str) -> str:
    try:
        return format(measure(M), style)
    except diagnostics.TooLarge:
        return "not computed (too large)"


def _names(depths: Iterable[int]) -> Iterator[str]:
    """root, node 1, node 1.1, ... for the depths of a tree's nodes, parents first."""
    path: list[int] = []
    for depth in depths:
        if depth:
            path = [*path[: depth - 1], [*path, 0][depth - 1] + 1]
        yield f"node {'.'.join(map(str, path))}" if depth else "root"
