"""The grader of section 5.4, which keeps wrong solutions away from the factorisation."""

import numpy as np
from scipy import sparse

from satl0.arrays import Array
from satl0.student.lesson import Lesson

_TOLERANCE = 1e-4


def grade(lesson: Lesson, Y: Array, accuracy: float | None = None) -> tuple[Array, Array]:
    """The solutions, rounded if the class is discrete, and which of them pass.

    One passes if it solves its system and is no denser than the lesson allows. With
    `accuracy`, as in the paper's experiments, rounding must also move no entry further than that.
    """
    Y = np.nan_to_num(Y)
    accurate = accuracy is None or np.abs(Y - np.rint(Y)).max(axis=0) <= accuracy
    Y = np.rint(Y) if lesson.discrete else Y * (np.abs(Y) > _TOLERANCE * np.abs(Y).max(axis=0))
    live = np.flatnonzero(Y.any(axis=1))
    B = lesson.B.toarray()
    residual = np.abs(sparse.csc_array(lesson.A)[:, live] @ Y[live] - B).max(axis=0)
    solves = residual <= _TOLERANCE * np.abs(B).max(axis=0)
    return Y, accurate & solves & (np.count_nonzero(Y, axis=0) <= lesson.support)
