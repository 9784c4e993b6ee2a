"""Algorithm 1 with no teacher: learn a class of problems from its easy right-hand sides alone.

The easy problems are solved and graded by `sparse/recovery.py`, which needs no true solutions to
compare with. Those that pass are factored by `factor/blind.py`. Unlike in a curriculum, X and the
codes may hold any real numbers, and the data may be noisy. With children, the weights on their
columns are factored in place of the solutions.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import InputError
from satl0.base.seeds import Seed, as_generator
from satl0.factor.blind import count_columns, factor_blindly
from satl0.factor.scale import normalise
from satl0.sparse.operands import as_count, as_dense, as_matrix
from satl0.sparse.recovery import LEAST_NOISE, rank, recover
from satl0.student.fitted import FittedStudent, as_noise, unit_system
from satl0.student.student import Student
from satl0.student.tree import TreeStudent

_LEAST_SAMPLES_PER_COLUMN = 3  # with fewer, the samples themselves would pass for columns
# Where fewer columns were asked for than the solutions seem to span, X Z may miss the median
# solution by this many times the noise.
_EXPLAINED = 3
_CONDENSED = 0.9  # the codes must have fewer non-zeros than this share of the solutions'
# In a learnt column of length 1, entries below this share of the noise are set to zero. The share
# is under 1 because a column averages many samples, and so has less error than one of them.
_SMALLEST_ENTRY = 0.2
_SAME_DIRECTION = 0.999  # the cosine above which two children's columns are one

Child = Student | Matrix


def fit(
    A: Matrix,
    B: Matrix,
    columns: int | None = None,
    noise: float = 0.0,
    *,
    children: Child | Sequence[Child] = (),
    seed: Seed = 0,
) -> FittedStudent:
    """Learn X from easy problems, the columns of B = A X Z with a sparse Z.

    A and B may be dense or sparse. `columns` is the most columns that X may have; left out, it is
    estimated. `noise` is the length of the error in a column of B, relative to that column's. If in
    doubt, state more. The easy problems are solved by l1 on A itself, or else on the columns of
    `children`, which are matrices, or students from `fit` or `train`. The noise counts as no less
    than that of a fitted child.

    The student's `X` has columns with a largest entry of size 1. `validated` counts the non-zero
    ones of its `samples` that were solved. Its `solve` takes new right-hand sides, and says when a
    solution counts as found; the same test applies here. It solves no formulas.

    Raises InputError if nothing can be learnt: if too few samples are solved, or they share no
    columns. The limits are these:

    - X's columns must be independent. They may outnumber A's rows, but not its columns or those of
      the children.
    - Fewer than three solved samples for each column are refused. Aim for ten or more.
    - An easy problem should use no more than about a fifth of the columns. With denser codes or few
      samples, some learnt columns may be mixtures of true ones, and the student then solves less.
    - The error should be spread evenly over b's entries. Outliers are not modelled.
    - The solver works on dense copies of A and A X, and refuses those of over 50 million entries.
    """
    A = as_matrix(A, "A").astype(np.float64)
    if 0 in A.shape:
        raise InputError(f"A is empty: it has the shape {A.shape}")
    B = as_dense(B, "B", rows=A.shape[0]).astype(np.float64)
    columns = None if columns is None else as_count(columns, "columns")
    rng = as_generator(seed)
    children = children if isinstance(children, list | tuple) else [children]
    # What was learnt from noisy samples is only that exact.
    noise = max([as_noise(noise), *(c.noise for c in children if isinstance(c, FittedStudent))])

    known, M = unit_system(A, _known_columns(children, A.shape[1]))
    found = recover(M, B, noise, rank(as_dense(A, "A")))
    W = found.W[:, found.solved & B.any(axis=0)]
    if not W.size:
        raise InputError(
            f"nothing can be learnt: none of the {B.shape[1]:,} samples has a sparse, non-zero "
            f"solution at noise {noise:g}; give easier samples, children, or the true noise"
        )
    X = sparse.csc_array(known @ _condense(W, columns, max(noise, LEAST_NOISE), B.shape[1], rng))
    X = sparse.csc_array(X @ sparse.diags_array(1 / abs(X).max(axis=0).toarray().ravel()))
    return FittedStudent(A, X, noise, samples=B.shape[1], validated=W.shape[1])


def _known_columns(children: Sequence[Child], unknowns: int) -> Sparse:
    """The children's columns side by side, each once. With no children, the identity."""
    if not children:
        return sparse.eye_array(unknowns, format="csc")
    matrices = []
    for place, child in enumerate(children, 1):
        if isinstance(child, FittedStudent | TreeStudent):
            child = child.X
        elif isinstance(child, Student):
            raise InputError(f"child {place} must come from fit or train, not from learn")
        matrices.append(sparse.csc_array(as_matrix(child, f"child {place}", rows=unknowns)))
    X = sparse.hstack(matrices, format="csc", dtype=np.float64)
    X = normalise(X, sparse.eye_array(unknowns))
    repeats = sparse.triu(abs(X.T @ X) > _SAME_DIRECTION, k=1).sum(axis=0)
    return X[:, repeats == 0]


def _condense(W: Array, columns: int | None, noise: float, samples: int, rng: Generator) -> Sparse:
    """The columns of which the solutions W are sparser combinations, or the reason for none."""
    live = np.flatnonzero(W.any(axis=1))
    Y = W[live] / np.linalg.norm(W, axis=0)
    likeliest, most = count_columns(Y, noise)
    columns = likeliest if columns is None else min(columns, most)
    solved = f"{Y.shape[1]:,} of {samples:,} samples were solved"
    if Y.shape[1] < _LEAST_SAMPLES_PER_COLUMN * columns:
        raise InputError(
            f"nothing can be learnt: {solved}, too few for the {columns:,} columns that they "
            "span; give more samples, or easier ones"
        )
    X, Z = factor_blindly(Y, columns, noise, rng)
    missed = np.median(np.linalg.norm(Y - X @ Z, axis=0))
    if columns < likeliest and missed > _EXPLAINED * noise:
        raise InputError(
            f"{columns:,} columns are too few: the solutions span {likeliest:,}; "
            "raise columns, or leave it out"
        )
    if np.count_nonzero(Z) > _CONDENSED * np.count_nonzero(Y):
        raise InputError(
            f"nothing can be learnt: {solved}, but no columns were found that make them sparser; "
            "if they do share columns, give more samples"
        )
    learnt = np.zeros((len(W), X.shape[1]))
    learnt[live] = X * (np.abs(X) > _SMALLEST_ENTRY * noise)
    return sparse.csc_array(learnt)
