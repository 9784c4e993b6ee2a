"""Encode exactly-one constraints as plain clauses."""

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows

_WIDEST_PAIRWISE = 12  # 66 pairs against a counter's 32 clauses, but solvers do better with pairs


def to_cnf(formula: Formula) -> Formula:
    """Pairwise for narrow constraints; a sequential counter, on fresh variables, for wide ones."""
    _, constraints = formula.only(Kind.CLAUSE, Kind.EXACTLY_ONE)
    if not constraints:
        return formula
    variables, binaries = formula.variables, []
    for width in sorted(set(constraints.widths.tolist())):
        table = constraints.table(width)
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
    encoded = Block(Kind.CLAUSE, constraints + Rows.from_table(np.concatenate(binaries)))
    return formula.with_blocks(encoded, instead_of=Kind.EXACTLY_ONE)


def _pairs(first: Array, second: Array) -> Array:
    return np.stack([first.ravel(), second.ravel()], axis=1)
