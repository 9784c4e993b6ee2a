"""Algorithms 1 and 2."""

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
    """Teach a new student a tree of lessons. Its nodes record how many samples were validated.

    `scale` is "snap", which applies where the lessons are discrete, or "normalise". `accuracy`
    makes the grader as strict as the paper's. Leaves that aren't handed over are solved by least
    squares in a signed system; otherwise, or with `brute_force`, by trying every support.
    Up to `jobs` threads work, by default one for each core; the student is the same for any number.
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
        # Other factorisers draw random numbers in turn, and a plug-in may not bear threads.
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
    """Whether grouping hands no node over to l4, and so draws no random number."""
    applies = lesson.given is not None or lesson.blocks or lesson.children
    return bool(applies) and all(map(_groups_alone, lesson.children))
