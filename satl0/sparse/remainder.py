"""Finish an l1 problem of which all but a few weights have come to rest on integers.

In a large system some small part is always badly conditioned. A first-order method needs hundreds
of steps for that part, each of which passes over the whole matrix. So the other weights are fixed,
and the small part is solved exactly.
"""

import numpy as np

from satl0.base.arrays import Array, Sparse
from satl0.runtime.deadline import Deadline
from satl0.sparse.factorised import FEW_COLUMNS, solve_factorised

_AT_REST = 0.04  # a weight this near to an integer is fixed there
_LARGEST_SHARE = 0.1  # of all columns; with more in doubt, the others can't be trusted either
_ROUNDING_ERROR = 1e-4  # a weight of the exact solve that is this near to an integer is rounded
_FEASIBLE = 1e-3  # the largest residual, on rows of length 1


def solve_remainder(
    M: Sparse, b: Array, w: Array, labels: Array, deadline: Deadline
) -> Array | None:
    """Round the weights at rest, and minimise ||w||_1 over the others, if that can meet M w = b.

    M is in CSC form. Columns with equal `labels` compete for the same rows, so are freed together.
    """
    finished = np.rint(w)
    free = np.flatnonzero(np.isin(labels, labels[np.abs(w - finished) > _AT_REST]))
    if not 0 < len(free) <= min(FEW_COLUMNS, _LARGEST_SHARE * len(w)):
        return None
    finished[free] = 0
    rest, part = b - M @ finished, M[:, free]
    rows = np.unique(part.indices)
    if not len(rows) or np.abs(np.delete(rest, rows)).max(initial=0) > _FEASIBLE:
        return None
    found = solve_factorised(part[rows], rest[rows, None], True, deadline, jobs=1)[:, 0]
    finished[free] = np.where(
        np.abs(found - np.rint(found)) < _ROUNDING_ERROR, np.rint(found), found
    )
    return finished if np.abs(part @ finished[free] - rest).max() <= _FEASIBLE else None
