"""The root's problem A X w = 1: its size, its kernel, and whether it needs l1 at all."""

import numpy as np

from satl0.base.arrays import Array, Sparse
from satl0.base.errors import OutOfTime
from satl0.reduction.system import System
from satl0.runtime.deadline import Deadline
from satl0.solving.taught import RootProblem
from satl0.sparse.diagnostics import distinct_rows
from satl0.sparse.least_squares import least_squares
from satl0.student.solvers import system_with_knowledge

_MOST_COLUMNS_FOR_A_RANK = 200  # a few milliseconds
# Where A and A X both have a large kernel, as a share of their columns, least squares settles on
# wrong values long before it converges. There a rough solution that breaks many equations is taken
# for a failure. Any closer call is run to the end.
_LARGE_KERNEL, _ROUGH_TOLERANCE, _CLEARLY_BROKEN = 0.1, 1e-2, 200


def root_problem(system: System, X: Sparse, deadline: Deadline) -> RootProblem:
    M, b = system_with_knowledge(system.A, X, system.b[:, None])
    rows, columns = distinct_rows(M), X.shape[1]
    M, b = M[rows], b[rows]
    exact = columns <= _MOST_COLUMNS_FOR_A_RANK
    rank = int(np.linalg.matrix_rank(M.toarray())) if exact and M.nnz else min(M.shape)
    try:
        solves = _least_squares_solves(system, X, M, b, deadline)
    except OutOfTime:  # the student's model is worth more than this remark on it
        solves = None
    return RootProblem(len(rows), columns, columns - rank, exact, solves)


def _least_squares_solves(
    system: System, X: Sparse, M: Sparse, b: Array, deadline: Deadline
) -> bool:
    if all(
        columns - rows >= _LARGE_KERNEL * columns for rows, columns in (M.shape, system.A.shape)
    ):
        rough = X @ least_squares(M, b, True, deadline, _ROUGH_TOLERANCE)[:, 0]
        if np.count_nonzero(system.A @ np.rint(rough) != system.b) >= _CLEARLY_BROKEN:
            return False
    return system.decode(X @ least_squares(M, b, True, deadline)[:, 0]) is not None
