"""Algorithms 1 and 2: a student learns a tree of lessons, from the leaves up.

At each node it takes four steps:

1. Solve the samples (`solvers.py`). At a leaf that needs no knowledge. At any other node it
   minimises ||w||_1 subject to A X w = b, where X holds the columns learnt at the children.
2. Grade the solutions, and keep those that pass (`grade.py`).
3. Factor those as Y = X Z (`factor/choice.py`).
4. Scale X's columns (`factor/scale.py`).

The student sees only what is in a `Lesson`. It learns nothing of how well it did: the teacher
compares the two trees afterwards.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from numbers import Real
from threading import Lock

import numpy as np
from numpy.random import Generator
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.base.errors import OptionError
from satl0.base.seeds import Seed, as_generator
from satl0.factor.choice import factoriser
from satl0.factor.group import group
from satl0.factor.samples import Factoriser, Samples
from satl0.factor.scale import normalise, snap
from satl0.runtime.blas import one_blas_thread
from satl0.runtime.cores import available_cores, in_threads, runs_of
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.brute_force import sparsest
from satl0.sparse.l1 import L1Solver
from satl0.sparse.operands import as_count, is_quicker_dense, require_type
from satl0.sparse.signed import clause_blocks
from satl0.student.grade import grade
from satl0.student.lesson import Lesson
from satl0.student.solvers import solve_leaf, solve_with_knowledge
from satl0.student.tree import Knowledge, TreeStudent

_MOST_SIBLINGS = 2  # trained at once: two need about as much memory as their parent will
_SAMPLES_AT_ONCE = 2500  # in a dense product


def train(
    lessons: Lesson,
    *,
    l1: str | L1Solver = "batch",
    factor: str | Factoriser | None = None,
    scale: str = "snap",
    accuracy: float | None = None,
    brute_force: bool = False,
    seed: Seed = 0,
    deadline: Deadline = NEVER,
    on_lesson: Callable[[], None] = lambda: None,
    jobs: int | None = None,
) -> TreeStudent:
    """Teach a new student a tree of lessons, such as `curriculum.lessons()`.

    The student's `root` is a tree whose nodes have the learnt `X`, their `children`, and the number
    of `samples` and of `validated` ones. A node at which no sample passes gets an X with no
    columns.

    - `l1` is "batch", "omp", "gradient", "highs", "cvxpy", "lstsq" or a function.
    - `factor` is "l4", "group", "hebbian", "unbiased" or a function. The default is "group" in
      Curriculum III, and "l4" in the others.
    - `scale` is "snap", which rounds X to -1, 0 and 1 where the lessons are discrete, or
      "normalise", which gives the columns of A X length 1.
    - `accuracy` makes the grader as strict as the paper's: rounding may move no entry further.
    - Leaves that aren't handed over are solved by least squares in a signed system; otherwise, or
      with `brute_force`, by trying every support.
    - Up to `jobs` threads work, by default one for each core. The student is the same for any
      number, and a function of your own is never called from two threads at once.

    A factoriser of your own is called as `factor(samples, rng)`, with a NumPy Generator, at each
    node where a sample has passed. It returns X, dense or sparse, up to the order and the scale of
    its columns. X must be finite, with as many rows as `samples.Y`.

    - `samples.Y` holds the solutions that passed, Y = X Z, as the columns of a dense matrix.
    - `samples.columns` is the width of the teacher's X. `samples.sparsity` is the most non-zeros in
      a column of Z, and `samples.blocks` the number of blocks in Curriculum III, or else None.
    - At an inner node, `samples.knowledge` is the children's X, and `samples.codes` holds the
      weights that l1 gave its columns. At a leaf both are None.

    An l1 solver of your own is called as `l1(M, B, integral, deadline)`, and returns W with M W =
    B. It gets the samples of each inner node, with the children's X. In `satl0.solve` it also gets
    the formula itself, with the root's X. Leaves don't use it.

    - `M` is not A X itself, but the non-zero rows of R A X, as a SciPy CSR array. Its rows may
      depend on each other. R subtracts multiples of the identity rows from the clause rows, until
      the two kinds are orthogonal. That keeps every solution, and for a formula it makes the
      entries multiples of 1/2. If A doesn't end in identity rows, as with `precondition=True`, R is
      the identity.
    - `B` holds the same rows of R times the right-hand sides, as a dense matrix with one problem in
      each column. Columns may be zero or repeated, and may have no solution if the children were
      not fully learnt.
    - `integral` says whether the solver may stop at an iterate that rounds to an exact solution. It
      is false unless the solutions are integers, and also with `accuracy` or "normalise".
    - `deadline.check()` ends the run if its time is up.
    - W must be finite, with a row for each column of M and a column for each of B. It needn't be
      right, since X W is checked against all rows of A.

    A result of the wrong shape, or with NaN or infinity, raises InputError.
    """
    require_type(lessons, "lessons", Lesson, "; pass curriculum.lessons()")
    if not (accuracy is None or (isinstance(accuracy, Real) and float(accuracy) >= 0)):
        raise OptionError(f"accuracy must be a number of at least 0, not {accuracy!r}")
    if scale not in ("snap", "normalise"):
        raise OptionError(f"scale must be snap or normalise, not {scale!r}")
    jobs = available_cores() if jobs is None else as_count(jobs, "jobs")
    sparse_factor = factoriser(factor, lessons.blocks)
    learner = _Learner(
        l1,
        sparse_factor,
        scale == "snap",
        accuracy,
        brute_force,
        as_generator(seed),
        deadline,
        on_lesson,
        # Siblings are trained at once only with these two. Other factorisers would draw random
        # numbers in an order that depends on the threads, and a plug-in may not be thread-safe.
        side_by_side=l1 == "batch" and sparse_factor is group,
    )
    with one_blas_thread(learner.side_by_side):
        return TreeStudent(learner.tree_train(lessons, jobs), lessons.witness_from)


@dataclass(frozen=True)
class _Learner:
    l1: str | L1Solver
    sparse_factor: Factoriser
    snapping: bool
    accuracy: float | None
    brute_force: bool
    rng: Generator
    deadline: Deadline
    on_lesson: Callable[[], None]
    side_by_side: bool
    reporting: Lock = field(default_factory=Lock)

    def tree_train(self, lesson: Lesson, jobs: int) -> Knowledge:
        """Algorithm 2: learn the children, and solve this node's samples with their columns."""
        children = self.train_children(lesson, jobs)
        self.deadline.check()
        lesson = replace(lesson, discrete=lesson.discrete and self.snapping)
        if lesson.given is not None:
            X, validated, solved_by = lesson.given, 0, "teacher"
        elif children:
            X_child = sparse.hstack([child.X for child in children], format="csc")
            integral = lesson.discrete and self.accuracy is None
            W = solve_with_knowledge(
                lesson.A, X_child, lesson.B, self.l1, integral, self.deadline, jobs
            )
            Y = _solutions(X_child, W, jobs if self.side_by_side else 1)
            X, validated = self.train(lesson, Y, X_child, W)
            solved_by = "least squares" if self.l1 == "lstsq" else "l1"
        else:
            Y, solved_by = self.solve_leaf(lesson)
            X, validated = self.train(lesson, Y)
        with self.reporting:
            self.on_lesson()
        return Knowledge(X, lesson.B.shape[1], validated, solved_by, children)

    def train_children(self, lesson: Lesson, jobs: int) -> tuple[Knowledge, ...]:
        threads = min(jobs, _MOST_SIBLINGS) if self.side_by_side and _groups_alone(lesson) else 1
        learnt = in_threads(
            lambda child: self.tree_train(child, jobs // threads), lesson.children, threads
        )
        return tuple(learnt)

    def train(
        self, lesson: Lesson, Y: Array, X_child: Sparse | None = None, W: Array | None = None
    ) -> tuple[Sparse, int]:
        """Algorithm 1, from the solutions Y on: grade, factor, scale. Also counts the passes."""
        Y, passed = grade(lesson, Y, self.accuracy)
        if not passed.all():
            Y, W = Y[:, passed], None if W is None else W[:, passed]
        if not Y.any():
            return sparse.csc_array((len(Y), 0), dtype=np.float32), int(passed.sum())
        samples = Samples(
            Y,
            lesson.columns,
            lesson.sparsity,
            lesson.blocks,
            lesson.discrete,
            knowledge=X_child,
            codes=W,
            deadline=self.deadline,
        )
        X = self.sparse_factor(samples, self.rng)
        return snap(X) if lesson.discrete else normalise(X, lesson.A), int(passed.sum())

    def solve_leaf(self, lesson: Lesson) -> tuple[Array, str]:
        if self.brute_force or (blocks := clause_blocks(lesson.A)) is None:
            B = lesson.B.toarray()
            return sparsest(lesson.A, B, lesson.support, self.deadline), "brute force"
        return solve_leaf(*blocks, lesson.B), "least squares"


def _solutions(X: Sparse, W: Array, jobs: int) -> Array:
    """X W."""
    W = W.astype(X.dtype, copy=False)
    if not is_quicker_dense(X):
        return np.asarray(X @ W)
    X, Y = X.toarray(), np.empty((X.shape[0], W.shape[1]), W.dtype)
    parts = runs_of(_SAMPLES_AT_ONCE, W.shape[1])
    in_threads(lambda part: np.matmul(X, W[:, part], out=Y[:, part]), parts, jobs)
    return Y


def _groups_alone(lesson: Lesson) -> bool:
    """Whether `group` can factor every node of this tree without calling l4.

    It then draws no random numbers, so the order in which nodes are trained doesn't matter.
    """
    applies = lesson.given is not None or lesson.blocks or lesson.children
    return bool(applies) and all(map(_groups_alone, lesson.children))
