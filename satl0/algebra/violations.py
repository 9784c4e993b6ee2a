"""Inequalities A x <= b over 0 <= x <= 1, and weights on their rows that prove something.

Add the rows up with weights y >= 0. The room is y b less the least that y A x can be. Negative
room refutes the system, and a row that weighs more than the room is tight in all 0/1 solutions.
"""

from dataclasses import dataclass, replace

import numpy as np

from satl0.base.arrays import Array, random_keys
from satl0.sparse.simplex import simplex_solver

TOLERANCE = 1e-6  # ten times HiGHS's own
_MARGIN = 1e-4  # small enough that all rows which can be slack can have this much at once
_SMALL_SCALES = range(1, 13)  # weights to try for the lightest row; these are easy to read
_LARGE_SCALES = (2**10, 2**20, 2**30)  # and if those fail, for the heaviest row


@dataclass(frozen=True, eq=False)
class Inequalities:
    """A has integer entries, by rows, with no column twice in a row. `is_equation` marks the rows
    that also hold the other way, and so may have a negative weight."""

    starts: Array
    columns: Array
    values: Array
    bounds: Array
    is_equation: Array
    unknowns: int

    def weighted(self, weights: Array) -> tuple[Array, int]:
        """The coefficients y A and the room, exactly."""
        coefficients = np.zeros(self.unknowns, np.int64)
        np.add.at(coefficients, self.columns, self.values * weights.repeat(np.diff(self.starts)))
        return coefficients, int(weights @ self.bounds - np.minimum(coefficients, 0).sum())

    def without_twins(self) -> tuple["Inequalities", Array]:
        """With only the first of each set of equal columns; and each column's number in that."""
        # Sums of random keys tell the columns apart. A clash could only lose a finding.
        row_keys = random_keys(len(self.bounds)).view(np.int64)
        keys = np.zeros(self.unknowns, np.int64)
        np.add.at(keys, self.columns, self.values * row_keys.repeat(np.diff(self.starts)))
        _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
        is_first = firsts[alike] == np.arange(self.unknowns)
        number, kept = (is_first.cumsum() - 1)[firsts[alike]], is_first[self.columns]
        merged = replace(
            self,
            starts=np.append(0, kept.cumsum())[self.starts],
            columns=number[self.columns[kept]],
            values=self.values[kept],
            unknowns=len(firsts),
        )
        return merged, number

    def integer_weights(self, duals: Array) -> Array | None:
        """The smallest rounding that refutes, or shows that its rows are tight, if one does."""
        duals = np.where(np.abs(duals) > TOLERANCE, duals, 0)
        duals = np.where(self.is_equation, duals, np.maximum(duals, 0))
        if not len(sizes := np.abs(duals[duals != 0])):
            return None
        scales = [n / sizes.min() for n in _SMALL_SCALES] + [n / sizes.max() for n in _LARGE_SCALES]
        tight = None
        for scale in scales:
            if scale * sizes.max() > 2 * _LARGE_SCALES[-1]:
                continue
            weights = np.rint(duals * scale).astype(np.int64)
            room = self.weighted(weights)[1]
            if room < 0:
                return weights
            if tight is None and room < np.abs(weights[duals != 0]).min():
                tight = weights
        return tight


@dataclass(frozen=True, eq=False)
class Optimum:
    """The least sum of violations, a point that has it, and the dual: a weight for each row."""

    violation: float
    point: Array
    duals: Array


class ViolationProgram:
    """Minimise the l1 norm of the violations, by HiGHS's dual simplex method.

    The iterations are for each solve, and the seconds for all. Unknowns with equal columns, as in
    a few wide rows, would take an iteration each, so one unknown stands for their sum.
    """

    def __init__(self, system: Inequalities, iterations: int, seconds: float) -> None:
        self._highs = simplex_solver(simplex_iteration_limit=iterations, time_limit=seconds)
        system, self._merged_into = system.without_twins()
        self._twins = np.bincount(self._merged_into, minlength=system.unknowns)
        self._system, self._iterations = system, iterations
        n, rows = system.unknowns, len(system.bounds)
        upper = system.bounds.astype(float)
        self._highs.addVars(n, np.zeros(n), self._twins.astype(float))
        self._highs.addRows(
            rows,
            np.where(system.is_equation, upper, -np.inf),
            upper,
            len(system.columns),
            system.starts[:-1].astype(np.int32),
            system.columns.astype(np.int32),
            system.values.astype(float),
        )
        # A column for each row's excess, then one for each equation's shortfall.
        row_of = np.append(np.arange(rows), np.flatnonzero(system.is_equation)).astype(np.int32)
        count = len(row_of)
        self._violations = np.arange(n, n + count, dtype=np.int32)
        self._of_equation = system.is_equation[row_of]
        self._highs.addCols(
            count,
            np.ones(count),
            np.zeros(count),
            np.full(count, np.inf),
            count,
            np.arange(count, dtype=np.int32),
            row_of,
            np.where(np.arange(count) < rows, -1.0, 1.0),
        )

    def least_violation(self) -> Optimum | None:
        """None if it met a limit, or was cancelled."""
        self._highs.run()
        if self._highs.getModelStatus().name != "kOptimal":
            return None
        solution, n = self._highs.getSolution(), self._system.unknowns
        values = np.array(solution.col_value)
        point = self._shared_out(values[:n])
        return Optimum(float(values[n:].sum()), point, -np.array(solution.row_dual))

    def _shared_out(self, sums: Array) -> Array:
        """Each sum fills its unknowns up to 1 in turn, so that a whole number gives 0s and 1s."""
        order = np.argsort(self._merged_into, kind="stable")
        before = np.arange(len(order)) - (self._twins.cumsum() - self._twins).repeat(self._twins)
        point = np.empty(len(order))
        point[order] = np.clip(sums.repeat(self._twins) - before, 0, 1)
        return point

    def dive(self) -> Array | None:
        """After a solve without violations: look for a solution of 0s and 1s.

        Each step rounds up the unknown that is nearest to its next whole number, or rounds it down
        if that leaves no solution. No step is taken back. The whole dive has the iterations of one
        solve, and afterwards the program is as it was.
        """
        highs, n = self._highs, self._system.unknowns
        basis = highs.getBasis()
        try:
            return self._rounded_in_steps()
        finally:
            columns = np.arange(n, dtype=np.int32)
            highs.changeColsBounds(n, columns, np.zeros(n), self._twins.astype(float))
            highs.setBasis(basis)

    def _rounded_in_steps(self) -> Array | None:
        highs, n, iterations = self._highs, self._system.unknowns, self._iterations
        lower, upper = np.zeros(n), self._twins.astype(float)
        while True:
            sums = np.array(highs.getSolution().col_value[:n]) + TOLERANCE
            column = int((sums % 1).argmax())
            below, fraction = divmod(sums[column], 1)
            if fraction < 2 * TOLERANCE:
                return self._shared_out(sums)
            for limits in (below + 1, upper[column]), (lower[column], below):
                highs.changeColBounds(column, *limits)
                optimum = self.least_violation()
                iterations -= 1 + highs.getInfo().simplex_iteration_count
                if optimum is None or iterations < 0:
                    return None
                if optimum.violation < TOLERANCE:
                    lower[column], upper[column] = limits
                    break
            else:
                return None

    def most_slack(self) -> Optimum | None:
        """For a system with solutions: reward a small margin in each row. The dual then has weight
        on just the rows that can have none."""
        count = len(self._violations)
        lower = np.where(self._of_equation, 0.0, -_MARGIN)
        self._highs.changeColsBounds(count, self._violations, lower, np.zeros(count))
        return self.least_violation()

    def cancel(self) -> None:
        """From another thread. HiGHS reads this limit in each iteration; its callback for
        interrupts would wait for the GIL as often."""
        self._highs.setOptionValue("time_limit", 0.0)
