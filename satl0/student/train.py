"""Algorithms 1 and 2."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from numpy.random import Generator
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.base.deadline import NEVER, Deadline
from satl0.base.errors import OptionError
from satl0.base.seeds import Seed, as_generator
from satl0.factor.choice import factoriser
from satl0.factor.samples import Factoriser, Samples
from satl0.factor.scale import normalise, snap
from satl0.sparse.brute_force import sparsest
from satl0.sparse.l1 import L1Solver
from satl0.sparse.operands import require_type
from satl0.sparse.signed import clause_blocks
from satl0.student.grade import grade
from satl0.student.lesson import Lesson
from satl0.student.solvers import solve_leaf, solve_with_knowledge
from satl0.student.tree import Knowledge, TreeStudent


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
) -> TreeStudent:
    """Teach a new student a tree of lessons. Its nodes record how many samples were validated.

    `scale` is "snap", which applies where the lessons are discrete, or "normalise". `accuracy`
    makes the grader as strict as the paper's. Leaves that aren't handed over are solved by least
    squares in a signed system; otherwise, or with `brute_force`, by trying every support.
    """
    require_type(lessons, "lessons", Lesson, "; pass curriculum.lessons()")
    if not (accuracy is None or (isinstance(accuracy, Real) and float(accuracy) >= 0)):
        raise OptionError(f"accuracy must be a number of at least 0, not {accuracy!r}")
    if scale not in ("snap", "normalise"):
        raise OptionError(f"scale must be snap or normalise, not {scale!r}")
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
    )
    return TreeStudent(learner.tree_train(lessons), lessons.witness_from)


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

    def tree_train(self, lesson: Lesson) -> Knowledge:
        """Algorithm 2: learn the children, and solve this node's samples with their columns."""
        children = tuple(self.tree_train(child) for child in lesson.children)
        self.deadline.check()
        lesson = replace(lesson, discrete=lesson.discrete and self.snapping)
        if lesson.given is not None:
            X, validated, solved_by = lesson.given, 0, "teacher"
        elif children:
            X_child = sparse.hstack([child.X for child in children], format="csc")
            integral = lesson.discrete and self.accuracy is None
            W = solve_with_knowledge(lesson.A, X_child, lesson.B, self.l1, integral, self.deadline)
            X, validated = self.train(lesson, X_child @ W.astype(X_child.dtype), X_child, W)
            solved_by = "l1"
        else:
            Y, solved_by = self.solve_leaf(lesson)
            X, validated = self.train(lesson, Y)
        self.on_lesson()
        return Knowledge(X, lesson.B.shape[1], validated, solved_by, children)

    def train(
        self, lesson: Lesson, Y: Array, X_child: Sparse | None = None, W: Array | None = None
    ) -> tuple[Sparse, int]:
        """Algorithm 1, from the solutions Y on: grade, factor, scale. Also counts the passes."""
        Y, passed = grade(lesson, Y, self.accuracy)
        Y = Y if passed.all() else Y[:, passed]
        if not Y.any():
            return sparse.csc_array((len(Y), 0), dtype=np.float32), int(passed.sum())
        samples = Samples(
            Y,
            lesson.columns,
            lesson.sparsity,
            lesson.blocks,
            lesson.discrete,
            knowledge=X_child,
            codes=None if W is None else W[:, passed],
            deadline=self.deadline,
        )
        X = self.sparse_factor(samples, self.rng)
        return snap(X) if lesson.discrete else normalise(X, lesson.A), int(passed.sum())

    def solve_leaf(self, lesson: Lesson) -> tuple[Array, str]:
        if self.brute_force or (blocks := clause_blocks(lesson.A)) is None:
            B = lesson.B.toarray()
            return sparsest(lesson.A, B, lesson.support, self.deadline), "brute force"
        return solve_leaf(*blocks, lesson.B), "least squares"
