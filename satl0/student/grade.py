"""The grader of section 5.4, which keeps wrong solutions away from the factorisation."""

import numpy as np
from scipy import sparse

from satl0.arrays import Array
from satl0.student.lesson import Lesson

_TOLERANCE = 1e-4


def grade(lesson: Lesson, Y: Array) -> tuple[Array, Array]:
    """The solutions, rounded if the class is discrete, and which of them pass.

    One passes if it solves its system and is no denser than the lesson allows.
    """
    Y = np.nan_to_num(Y)
    Y = np.rint(Y) if lesson.discrete else Y * (np.abs(Y) > _TOLERANCE * np.abs(Y).max(axis=0))
    live = np.flatnonzero(Y.any(axis=1))
    B = lesson.B.toarray()
    residual = np.abs(sparse.csc_array(lesson.A)[:, live] @ Y[live] - B).max(axis=0)
    solves = residual <= _TOLERANCE * np.abs(B).max(axis=0)
    return Y, solves & (np.count_nonzero(Y, axis=0) <= lesson.support)
