"""A formula's constraints as rows, each with the least and the most of its literals that are true.

Constraints on the same literals become one row, so "at most 3" and "at least 2" are one item.
"""

from collections.abc import Iterator

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.deadline import Deadline


def bounded_rows(formula: Formula, deadline: Deadline) -> tuple[Rows, Array] | None:
    """The rows, and a table of their bounds. Coloured constraints are left to the caller.

    None if a constraint counts a literal twice, since an option has an item once.
    """
    bounds: dict[tuple[int, ...], tuple[int, int]] = {}
    for literals, least, most in deadline.watching(_constraints(formula)):
        width = len(literals)
        if len(set(literals)) < width:
            return None
        # A negative literal needs an option of its own, so take the side that has fewer.
        if 2 * sum(literal < 0 for literal in literals) > width:
            literals, least, most = [-literal for literal in literals], width - most, width - least
        row = tuple(sorted(literals))
        known_least, known_most = bounds.get(row, (0, width))
        bounds[row] = max(least, known_least), min(most, known_most)
    if any(least > most for least, most in bounds.values()):
        return Rows.of([[]]), np.ones((1, 2), int)  # an item that no option has
    return Rows.of(list(bounds)), np.array(list(bounds.values()), int).reshape(-1, 2)


def _constraints(formula: Formula) -> Iterator[tuple[list[int], int, int]]:
    yield from ((literals, 1, 1) for literals in formula.exactly_one)
    yield from (([*literals], 0, bound) for literals, bound in formula.at_most)
    yield from (([*set(clause)], 1, len(clause)) for clause in formula.clauses)
