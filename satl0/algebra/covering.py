"""Minimise the l1 norm of z, subject to X z >= 1 and z >= 0, while X gains and loses columns."""

from typing import NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.runtime.turns import SLICE, Turns
from satl0.sparse.simplex import PRIMAL_SIMPLEX, simplex_solver

_SECONDS_FOR_A_CALL = 3e-4
_SECONDS_FOR_AN_ENTRY = 1e-8  # in each iteration
_ROWS_OF_A_CHEAP_BASIS = 400  # beyond these, an iteration's cost grows with the rows as well
_LEAST_ITERATIONS = 50  # in a turn, since a call may have to factor the basis again
_TURN = 5 * SLICE


class Unsolved(ArithmeticError):
    """The problem always has an optimum, so HiGHS met numerical trouble."""


class Solution(NamedTuple):
    """`duals` has a weight for each row. `excess` is 1 less a column's weight: 0 if in use."""

    z: Array
    duals: Array
    excess: Array

    @property
    def value(self) -> float:
        return float(self.z.sum())


class Covering:
    """`columns` has each column of X as a row of bools. Together they must cover every row of X."""

    def __init__(self, columns: Array) -> None:
        # New columns leave the last solution feasible, so the primal method goes on from it.
        # All entries are 1, so scaling would gain nothing.
        self._highs = simplex_solver(simplex_strategy=PRIMAL_SIMPLEX, simplex_scale_strategy=0)
        rows, none = columns.shape[1], np.zeros(0, np.int32)
        self._highs.addRows(rows, np.ones(rows), np.full(rows, np.inf), 0, none, none, np.zeros(0))
        self.columns = columns[:0]
        self.add(columns)

    def add(self, columns: Array) -> None:
        count, (column, row) = len(columns), columns.nonzero()
        self._highs.addCols(
            count,
            np.ones(count),
            np.zeros(count),
            np.full(count, np.inf),
            len(row),
            np.searchsorted(column, np.arange(count)).astype(np.int32),
            row.astype(np.int32),
            np.ones(len(row)),
        )
        self.columns = np.concatenate([self.columns, columns])

    def drop(self, is_dropped: Array) -> None:
        numbers = np.flatnonzero(is_dropped).astype(np.int32)
        self._highs.deleteCols(len(numbers), numbers)
        self.columns = self.columns[~is_dropped]

    def excuse(self, rows: Array) -> None:
        """These rows need no longer be covered. The last solution still serves as a start."""
        for row in rows.tolist():
            self._highs.changeRowBounds(row, -np.inf, np.inf)

    def solve(self) -> Turns[Solution]:
        growth = max(1, self.columns.shape[1] / _ROWS_OF_A_CHEAP_BASIS)
        seconds = _SECONDS_FOR_AN_ENTRY * self._highs.getNumNz() * growth
        self._highs.setOptionValue(
            "simplex_iteration_limit", _LEAST_ITERATIONS + int(_TURN / seconds)
        )
        while True:
            self._highs.run()
            # Only now is the work known, so each turn is announced with that of the one before.
            yield _SECONDS_FOR_A_CALL + seconds * self._highs.getInfo().simplex_iteration_count
            if (status := self._highs.getModelStatus().name) != "kIterationLimit":
                break
        if status != "kOptimal":
            raise Unsolved(f"HiGHS ended with the status {status}")
        found = self._highs.getSolution()
        return Solution(
            np.array(found.col_value), np.maximum(found.row_dual, 0), np.array(found.col_dual)
        )
