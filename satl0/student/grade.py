"""The grader of section 5.4, which keeps wrong solutions away from the factorisation."""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.sparse.operands import as_dense, require_type
from satl0.student.lesson import Lesson

_TOLERANCE = 1e-4


def grade(lesson: Lesson, Y: Array, accuracy: float | None = None) -> tuple[Array, Array]:
    """The solutions, rounded if the class is discrete, and which of them pass.

    One passes if it solves its system and is no denser than the lesson allows. With
    `accuracy`, as in the paper's experiments, rounding must also move no entry further than that.
    """
    require_type(lesson, "lesson", Lesson)
    shape = (lesson.A.shape[1], lesson.B.shape[1])
    # A solver that diverged leaves NaN, which is for the grader to fail and not to refuse.
    Y = as_dense(Y, "Y", finite=False)
    if Y.shape != shape:
        raise InputError(f"Y must have the shape {shape}, a column for each sample, not {Y.shape}")
    rounded = np.rint(Y)
    accurate = accuracy is None or np.abs(Y - rounded).max(axis=0) <= accuracy
    Y = rounded if lesson.discrete else Y * (np.abs(Y) > _TOLERANCE * np.abs(Y).max(axis=0))
    live = np.flatnonzero(Y.any(axis=1))
    entries = Y[live]  # a node uses few of the variables
    B = lesson.B.toarray()
    residual = sparse.csc_array(lesson.A, dtype=Y.dtype)[:, live] @ entries
    residual -= B
    solves = _largest(residual) <= _TOLERANCE * _largest(B)
    return Y, accurate & solves & ((entries != 0).sum(axis=0) <= lesson.support)


def _largest(M: Array) -> Array:
    return np.maximum(M.max(axis=0), -M.min(axis=0))
