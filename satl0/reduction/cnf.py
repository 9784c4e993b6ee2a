"""Encode exactly-one constraints as plain clauses."""

import numpy as np

from satl0.arrays import Array
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows

_WIDEST_PAIRWISE = 12


def to_cnf(formula: Formula) -> Formula:
    """Pairwise for narrow constraints; a sequential counter, on fresh variables, for wide ones."""
    if not formula.exactly_one:
        return formula
    variables, binaries = formula.variables, [np.empty((0, 2), np.int32)]
    for width in sorted(set(formula.exactly_one.widths.tolist())):
        table = formula.exactly_one.table(width)
        if width <= _WIDEST_PAIRWISE:
            first, second = np.triu_indices(width, 1)
            binaries.append(_pairs(-table[:, first], -table[:, second]))
        else:
            # seen[:, i] is true once one of the first i + 1 literals is
            seen = variables + 1 + np.arange(len(table) * (width - 1)).reshape(-1, width - 1)
            variables += seen.size
            binaries.append(_pairs(-table[:, :-1], seen))
            binaries.append(_pairs(-seen[:, :-1], seen[:, 1:]))
            binaries.append(_pairs(-seen, -table[:, 1:]))
    at_most_one = Rows.from_table(np.concatenate(binaries))
    return Formula(formula.clauses + formula.exactly_one + at_most_one, variables=formula.variables)


def _pairs(first: Array, second: Array) -> Array:
    return np.stack([first.ravel(), second.ravel()], axis=1)
