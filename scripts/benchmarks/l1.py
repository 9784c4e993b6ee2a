"""Samples a second for each l1 solver, on Gaussian matrices and at the roots of Table 1's trees.

Every solver gets the same system M W = B, with no sample repeated, and its time includes its own
factorisation. The solvers take turns, and each keeps its best time. The slow ones get only the
first samples. A sample is right if its residual is within 0.001 of zero, and its norm within 0.1%
of the least. Needs spams-bin, which is GPL.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import spams
from numpy.random import default_rng
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.experiments.table_one import table_curriculum
from satl0.sparse.l1 import minimise_l1
from satl0.sparse.row_space import RowSpace
from satl0.student.solvers import system_with_knowledge
from scripts.benchmarks.support import table, timed

SAMPLES = 10_000
ROUNDS = 15
ACCURACY = 1e-3
PENALTY, SQUARED_RESIDUAL = 1e-5, 4e-6  # larger ones make SPAMS less often right, and no faster


def with_spams(M: Matrix, B: Array, whitened: bool, greedy: bool = False) -> Matrix:
    """In single precision, where it is fastest. Its result stays sparse, which saves it time."""
    if whitened:
        space = RowSpace(M)
        M, B = space.Q, (space.reduced(B).T.astype(np.float32) @ space.T.astype(np.float32)).T
    M = M.toarray() if sparse.issparse(M) else M
    D, Y = np.asfortranarray(M, np.float32), np.asfortranarray(B, np.float32)
    if not greedy:
        return spams.lasso(Y, D=D, lambda1=PENALTY, mode=spams.PENALTY, numThreads=1)
    lengths = np.linalg.norm(D, axis=0)
    W = spams.omp(Y, D / lengths, L=len(D), eps=SQUARED_RESIDUAL, numThreads=1)
    return sparse.diags_array(1 / lengths) @ W


# Each solver, and the samples that it gets.
FAST = {
    "`batch`, one core": (partial(minimise_l1, jobs=1), SAMPLES),
    "`batch`, two cores": (partial(minimise_l1, jobs=2), SAMPLES),
    "SPAMS lasso": (partial(with_spams, whitened=False), SAMPLES),
    "SPAMS lasso, whitened": (partial(with_spams, whitened=True), SAMPLES),
    "SPAMS OMP, whitened (not l1)": (partial(with_spams, whitened=True, greedy=True), SAMPLES),
}
SLOW = {
    "`omp` (not l1)": (partial(minimise_l1, solver="omp"), 1000),
    "`gradient`, the paper's": (partial(minimise_l1, solver="gradient"), 1000),
    "`highs`": (partial(minimise_l1, solver="highs"), 10),
    "`cvxpy`": (partial(minimise_l1, solver="cvxpy"), 10),
}


def gaussian(rows: int, columns: int, non_zeros: int) -> tuple[Matrix, Array]:
    rng = default_rng(0)
    M, W = rng.standard_normal((rows, columns)) / rows**0.5, np.zeros((columns, SAMPLES))
    W[:non_zeros] = rng.standard_normal((non_zeros, SAMPLES))
    return M, M @ rng.permuted(W, axis=0)


def table_root(kind: str) -> tuple[Matrix, Array]:
    tree = table_curriculum(kind, 4 * SAMPLES, default_rng(0))
    Y = (tree.root.X @ tree.root.Z).toarray()
    Y = Y[:, np.sort(np.unique(Y, axis=1, return_index=True)[1])[:SAMPLES]]
    return system_with_knowledge(tree.A, tree.root.X_child, tree.A @ Y)


PROBLEMS = {
    "96 x 128, 6": partial(gaussian, 96, 128, 6),
    "120 x 460, 7": partial(gaussian, 120, 460, 7),
    "120 x 460, 14": partial(gaussian, 120, 460, 14),
    "120 x 460, 22": partial(gaussian, 120, 460, 22),
    "Curriculum II": partial(table_root, "II"),
    "Curriculum III": partial(table_root, "III"),
}


def cells(M: Matrix, B: Array) -> Iterator[str]:
    """For each solver its rate, and its share of right samples if that isn't all."""
    least = np.abs(minimise_l1(M, B)).sum(axis=0)
    assert np.allclose(np.abs(minimise_l1(M, B[:, :10], "highs")).sum(axis=0), least[:10])
    seconds, right = dict.fromkeys(FAST | SLOW, np.inf), {}
    for name in [*FAST] * ROUNDS + [*SLOW] * 2:
        solver, count = (FAST | SLOW)[name]
        W, taken = timed(solver, M, B[:, :count])
        seconds[name] = min(seconds[name], taken)
        if name not in right:
            W = W.toarray() if sparse.issparse(W) else W
            solves = np.abs(M @ W - B[:, :count]).max(axis=0) <= ACCURACY
            right[name] = solves & (np.abs(W).sum(axis=0) <= (1 + ACCURACY) * least[:count])
        del W
    for name, marks in right.items():
        share = "" if marks.all() else f" ({np.floor(1000 * marks.mean()) / 10:g}%)"
        yield f"{float(f'{len(marks) / seconds[name]:.3g}'):,.0f}{share}"


def main() -> None:
    columns = [list(cells(*problem())) for problem in PROBLEMS.values()]
    table(["Solver", *PROBLEMS], zip(FAST | SLOW, *columns, strict=True))
