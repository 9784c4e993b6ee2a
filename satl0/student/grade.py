"""The grader of section 5.4, which keeps wrong solutions away from the factorisation."""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.sparse.operands import as_dense, require_type
from satl0.student.lesson import Lesson
from satl0.student.solvers import in_precision

_TOLERANCE = 1e-4


def grade(lesson: Lesson, Y: Array, accuracy: float | None = None) -> tuple[Array, Array]:
    """The solutions, rounded if the class is discrete, and which of them pass.

    One passes if it solves its system and is no denser than the lesson allows. With
    `accuracy`, as in the paper's experiments, rounding must also move no entry further than that.
    A zero right-hand side never passes, since solving it shows nothing.
    """
    require_type(lesson, "lesson", Lesson)
    shape = (lesson.A.shape[1], lesson.B.shape[1])
    # A solver that diverged leaves NaN, which is for the grader to fail and not to refuse.
    Y = as_dense(Y, "Y", finite=False)
    if Y.shape != shape:
        raise InputError(f"Y must have the shape {shape}, a column for each sample, not {Y.shape}")
    Y = Y.astype(np.result_type(Y.dtype, np.float32), copy=False)
    rounded = np.rint(Y)
    accurate = accuracy is None or np.abs(Y - rounded).max(axis=0) <= accuracy
    Y = rounded if lesson.discrete else Y * (np.abs(Y) > _TOLERANCE * np.abs(Y).max(axis=0))
    live = np.flatnonzero(Y.any(axis=1))
    entries = Y if len(live) == len(Y) else Y[live]  # a node may use few of the variables
    A, B = sparse.csc_array(lesson.A)[:, live], sparse.csr_array(lesson.B)
    A, B = sparse.csr_array(in_precision(A, entries.dtype)), in_precision(B, entries.dtype)
    rows = np.flatnonzero(np.diff(A.indptr) + np.diff(B.indptr))  # the others read 0 = 0
    B = B[rows].toarray()
    residual = A[rows] @ entries
    residual -= B
    size = _largest(B)
    solves = (size > 0) & (_largest(residual) <= _TOLERANCE * size)
    return Y, accurate & solves & ((entries != 0).sum(axis=0) <= lesson.support)


def _largest(M: Array) -> Array:
    return np.maximum(M.max(axis=0, initial=0), -M.min(axis=0, initial=0))
