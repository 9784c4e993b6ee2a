"""Samples a second for each solver, on the root's samples of Table 1's two curricula.

Every solver gets the same system M W = B, with no sample repeated, and its time includes its own
factorisation. The slow ones get only the first samples. A sample is correct if every entry of
X_child w is within 0.001 of the teacher's solution. Needs spams-bin, which is GPL.
"""

from functools import partial

from script_support import table, timed

# isort: split
import numpy as np
import spams
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.experiments.table_one import table_curriculum
from satl0.sparse.l1 import minimise_l1
from satl0.sparse.row_space import whiten
from satl0.student.solvers import system_with_knowledge

SAMPLES = 10_000
REPEATS = 3
ACCURACY = 1e-3


def with_spams(M: Sparse, B: Array, greedy: bool = False) -> Array:
    """On whitened rows and in float32, where it is fastest and most often right."""
    Q, C = whiten(M, B)
    lengths = np.linalg.norm(Q, axis=0) if greedy else np.ones(Q.shape[1])
    D, Y = np.asfortranarray(Q / lengths, np.float32), np.asfortranarray(C.T, np.float32)
    if greedy:
        W = spams.omp(Y, D, L=len(D), eps=1e-4, numThreads=1)
    else:
        W = spams.lasso(Y, D=D, lambda1=1e-5, mode=spams.PENALTY, numThreads=1)
    return W.toarray() / lengths[:, None].astype(np.float32)


SOLVERS = {
    "batch, stopping at integers": (partial(minimise_l1, integral=True), SAMPLES),
    "batch, with a dual certificate": (minimise_l1, SAMPLES),
    "omp (not l1)": (partial(minimise_l1, solver="omp", integral=True), SAMPLES),
    "gradient": (partial(minimise_l1, solver="gradient"), 1000),
    "highs": (partial(minimise_l1, solver="highs"), 60),
    "cvxpy": (partial(minimise_l1, solver="cvxpy"), 100),
    "SPAMS lasso": (with_spams, SAMPLES),
    "SPAMS omp (not l1)": (partial(with_spams, greedy=True), SAMPLES),
}


def problem(kind: str) -> tuple[Sparse, Array, Sparse, Array]:
    """M, B, the children's columns, and the teacher's solutions."""
    tree = table_curriculum(kind, 4 * SAMPLES, np.random.default_rng(0))
    X_child = sparse.hstack([child.X for child in tree.root.children], format="csc")
    Y = (tree.root.X @ tree.root.Z).toarray()
    Y = Y[:, np.sort(np.unique(Y, axis=1, return_index=True)[1])[:SAMPLES]]
    return *system_with_knowledge(tree.A, X_child, tree.A @ Y), X_child, Y


def row(name: str, problems: list[tuple[Sparse, Array, Sparse, Array]]) -> list[object]:
    solver, count = SOLVERS[name]
    cells: list[object] = [name]
    for M, B, X_child, Y in problems:
        runs = (timed(solver, M, B[:, :count]) for _ in range(REPEATS))
        W, seconds = min(runs, key=lambda run: run[1])
        correct = np.abs(X_child @ W - Y[:, :count]).max(axis=0) <= ACCURACY
        cells += [len(correct) / seconds, f"{correct.mean():.2%}"]
    return cells


if __name__ == "__main__":
    problems = [problem("II"), problem("III")]
    heads = ["Solver", "II, samples/s", "II, correct", "III, samples/s", "III, correct"]
    table(heads, (row(name, problems) for name in SOLVERS))
