"""From an approximate l1 minimiser to an exact one, by the simplex method."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.runtime.deadline import Deadline
from satl0.sparse.reference import with_highs
from satl0.sparse.simplex import PRIMAL_SIMPLEX, simplex_solver

if TYPE_CHECKING:
    from highspy import HighsBasis

_STRICTEST = {  # that HiGHS allows
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
}


def optimal_vertices(M: Matrix, B: Array, starts: Array, deadline: Deadline) -> tuple[Array, Array]:
    """A minimiser for each column of B, and which have one. The others keep their row of `starts`.

    The unknowns are the positive and negative parts of w. M's rows should be of one size.
    """
    highs = simplex_solver(simplex_strategy=PRIMAL_SIMPLEX, **_STRICTEST)
    from highspy import HighsModelStatus

    M = sparse.csr_array(M)
    (m, p), both = M.shape, sparse.hstack([M, -M], format="csr")
    rows, columns = np.arange(m, dtype=np.int32), np.arange(2 * p, dtype=np.int32)
    highs.addVars(2 * p, np.zeros(2 * p), np.full(2 * p, np.inf))
    highs.changeColsCost(2 * p, columns, np.ones(2 * p))
    highs.addRows(m, np.zeros(m), np.zeros(m), both.nnz, both.indptr[:-1], both.indices, both.data)
    W, solved = starts.copy(), np.zeros(len(starts), bool)
    for sample, (b, w) in enumerate(zip(B.T, starts, strict=True)):
        size = np.abs(b).max() or 1  # HiGHS's tolerances are absolute
        highs.changeRowsBounds(m, rows, b / size, b / size)  # type: ignore[attr-defined]
        highs.setBasis(_basis_of_largest(np.concatenate([w, -w]), m))
        highs.setOptionValue("time_limit", highs.getRunTime() + deadline.remaining)
        highs.run()
        deadline.check()
        if highs.getModelStatus() == HighsModelStatus.kOptimal:
            parts = np.array(highs.getSolution().col_value)
            W[sample], solved[sample] = size * (parts[:p] - parts[p:]), True
        # A nearly singular M can defeat the strict tolerances. The usual ones give 0 if they fail.
        elif (found := with_highs(M, b[:, None] / size, False, deadline)[:, 0]).any():
            W[sample], solved[sample] = size * found, True
    return W, solved


def _basis_of_largest(parts: Array, rows: int) -> "HighsBasis":
    from highspy import HighsBasis, HighsBasisStatus

    basis, status = HighsBasis(), [HighsBasisStatus.kLower] * len(parts)
    for column in np.argsort(-parts)[: min(rows, np.count_nonzero(parts > 0))]:
        status[column] = HighsBasisStatus.kBasic
    basis.col_status, basis.row_status = status, [HighsBasisStatus.kLower] * rows
    basis.alien = True  # so HiGHS mends it, if it is singular or too small
    return basis
