"""A formula as conditions on x in [0, 1]^n: a row's literals sum to 1, or to at least 1."""

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula

_KINDS = (Kind.CLAUSE, Kind.EXACTLY_ONE)


def uncounted_kinds(formula: Formula) -> str:
    """In words, the formula's kinds of constraint that LiteralCounts refuses. Empty if none."""
    return " and ".join(block.kind.value for block in formula.blocks if block.kind not in _KINDS)


class LiteralCounts:
    """Rows are the clauses, then the exactly-one constraints. Each literal is an entry."""

    def __init__(self, formula: Formula) -> None:
        clauses, constraints = formula.only(*_KINDS)
        rows = clauses + constraints
        self.variables = formula.variables
        self.row, self.variable = rows.row_of_literal, np.abs(rows.literals).astype(int) - 1
        self.sign = np.sign(rows.literals).astype(float)
        self.is_clause = np.arange(len(rows)) < len(clauses)
        self._offset = rows.count(rows.literals < 0) - 1

    def by_row(self, entries: Array) -> Array:
        return np.bincount(self.row, entries, len(self.is_clause))

    def by_variable(self, entries: Array) -> Array:
        return np.bincount(self.variable, self.sign * entries, self.variables)

    def residual(self, x: Array) -> Array:
        excess = self.by_row(self.sign * x[self.variable]) + self._offset
        return np.where(self.is_clause, np.minimum(excess, 0), excess)

    def violated(self, x: Array) -> int:
        """How many rows the rounded x breaks."""
        return int(np.count_nonzero(self.residual(x > 0.5)))

    def gradient(self, x: Array) -> Array:
        """Of half the squared residual."""
        return self.by_variable(self.residual(x)[self.row])

    def curvature(self, x: Array) -> Array:
        return self.by_variable(self.by_row(self.sign * x[self.variable])[self.row])
