"""The grader of section 5.4, which keeps wrong solutions away from the factorisation."""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.base.errors import InputError
from satl0.sparse.operands import as_dense, is_quicker_dense, require_type
from satl0.sparse.precision import in_precision
from satl0.sparse.small_integers import as_bytes, column_counts, exact_product
from satl0.student.lesson import Lesson

# The largest residual that passes, as a share of b's largest entry. Where solutions aren't rounded,
# entries below this share of a solution's largest are set to zero.
_TOLERANCE = 1e-4


def grade(lesson: Lesson, Y: Array, accuracy: float | None = None) -> tuple[Array, Array]:
    """The solutions, rounded if the class is discrete, and which of them pass.

    One passes if it solves its system and is no denser than the lesson allows. With
    `accuracy`, as in the paper's experiments, rounding must also move no entry further than that.
    A zero right-hand side never passes, since solving it shows nothing.
    """
    require_type(lesson, "lesson", Lesson)
    shape = (lesson.A.shape[1], lesson.B.shape[1])
    # A solver that diverged leaves NaN. That should fail the sample, and not raise an error.
    Y = as_dense(Y, "Y", finite=False)
    if Y.shape != shape:
        raise InputError(f"Y must have the shape {shape}, a column for each sample, not {Y.shape}")
    Y = Y.astype(np.result_type(Y.dtype, np.float32), copy=False)
    accurate: bool | Array = True
    if (small_Y := as_bytes(Y)) is None:  # small integers need no rounding
        rounded = np.rint(Y)
        accurate = accuracy is None or np.abs(Y - rounded).max(axis=0) <= accuracy
        Y = rounded if lesson.discrete else Y * (np.abs(Y) > _TOLERANCE * np.abs(Y).max(axis=0))
        small_Y = as_bytes(Y)
    A, B = sparse.csr_array(lesson.A), sparse.csr_array(lesson.B)
    small_A, small_B = as_bytes(A), as_bytes(B)
    # Entries that are stored twice could overflow when they are added up.
    if small_A is None or small_Y is None or small_B is None or not B.has_canonical_format:
        solves, entries = _solves_nearly(A, Y, B), column_counts(Y)
    else:
        solves, entries = _solves_exactly(small_A, small_Y, small_B), column_counts(small_Y)
    return Y, accurate & solves & (entries <= lesson.support)


def _solves_exactly(A: Sparse, Y: Array, B: Sparse) -> Array:
    """For small integers, where the tolerance is below 1 and so allows no residual at all."""
    B = B.toarray()
    return np.asarray((column_counts(B) > 0) & (column_counts(exact_product(A, Y) != B) == 0))


def _solves_nearly(A: Sparse, Y: Array, B: Sparse) -> Array:
    live = np.flatnonzero(Y.any(axis=1))
    entries = Y if len(live) == len(Y) else Y[live]  # a node may use few of the variables
    A = sparse.csr_array(in_precision(sparse.csc_array(A)[:, live], entries.dtype))
    B = in_precision(B, entries.dtype)
    rows = np.flatnonzero(np.diff(A.indptr) + np.diff(B.indptr))  # the others read 0 = 0
    A, B = A[rows], B[rows].toarray()
    with np.errstate(invalid="ignore", over="ignore"):  # a diverged solution simply fails
        residual = (A.toarray() if is_quicker_dense(A) else A) @ entries
    residual -= B
    size = _largest(B)
    return np.asarray((size > 0) & (_largest(residual) <= _TOLERANCE * size))


def _largest(M: Array) -> Array:
    return np.maximum(M.max(axis=0, initial=0), -M.min(axis=0, initial=0))
