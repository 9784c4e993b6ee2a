"""Local search in the manner of probSAT (Balint and Schoening 2012).

It flips a variable of a random unsatisfied clause, preferring those that break few others. Very
fast on satisfiable random formulas, and mostly useless on structured ones.

Wide at-most and exactly-one constraints are not encoded. The walk counts their true literals, and
flips one of them when they are too many.
"""

from random import Random

import numpy as np

from satl0.base.arrays import Array
from satl0.engines.walk_kernel import BoundedRows, Walker
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.proof.finding import found_model, gave_up
from satl0.reduction.cnf import to_cnf
from satl0.runtime.turns import SLICE
from satl0.schedule.task import Search, Task

_VISITS_IN_A_SLICE = 2_000_000  # a visit updates one clause in which the flipped variable occurs
_VISITS_FOR_A_LITERAL = 150  # in a slice; so a small formula's turn is short
_VISITS_BEFORE_GIVING_UP = 1000  # times the cube of the variables, so a small formula is left soon
_WIDEST_ENCODED = 12  # literals; up to here, clauses on pairs guide the walk better than a count
_BREAKS = np.arange(64.0)  # a flip that breaks more is as good as never taken


def walk(task: Task) -> Search:
    form = _without_wide_encodings(task)
    rng = Random(task.seed)  # loads sooner than NumPy's
    clauses, wide, n = form.dense.clauses, form.dense.block(Kind.AT_MOST), form.dense.variables
    if not clauses.widths.all():
        return gave_up("the walk cannot satisfy an empty clause")
    values = np.frombuffer(rng.randbytes(n + 1), np.uint8) & 1
    weights = _weights(len(clauses.literals) / max(len(clauses), 1))
    bounded = BoundedRows(wide.rows, wide.bounds, values) if wide.rows else None
    walker = Walker(clauses.literals, clauses.starts, values, weights, rng.getrandbits(64), bounded)
    visits = min(_VISITS_FOR_A_LITERAL * (1 + form.size), _VISITS_IN_A_SLICE)
    for _ in range(1 + _VISITS_BEFORE_GIVING_UP * n**3 // visits):
        if walker.run(visits):
            true = form.used[values[1:] == 1]
            return found_model(true[true <= task.formula.variables])
        yield SLICE * visits / _VISITS_IN_A_SLICE
    return gave_up("the walk found no model")


def _without_wide_encodings(task: Task) -> Formula:
    """Clauses, and the wide at-most rows as they are: the walk counts their true literals itself.

    In an encoding, each flip of such a literal would need many flips of auxiliary variables.
    """
    formula = task.formula
    at_most, exactly_one = formula.block(Kind.AT_MOST), formula.block(Kind.EXACTLY_ONE)
    widths, bounds = at_most.rows.widths, at_most.bounds
    is_wide = (widths > _WIDEST_ENCODED) & (bounds > 0) & (bounds < widths - 1)
    is_wide_one = exactly_one.rows.widths > _WIDEST_ENCODED
    if not (is_wide.any() or is_wide_one.any()):
        return task.cnf
    ones = exactly_one.rows.select(is_wide_one)
    narrow = formula.with_blocks(at_most.select(~is_wide), instead_of=Kind.AT_MOST).with_blocks(
        exactly_one.select(~is_wide_one), Block(Kind.CLAUSE, ones), instead_of=Kind.EXACTLY_ONE
    )
    return to_cnf(narrow, task.deadline).with_blocks(
        at_most.select(is_wide), Block(Kind.AT_MOST, ones, np.ones(len(ones), np.int64))
    )


def _weights(mean_width: float) -> Array:
    """A flip's weight by the clauses that it breaks, with probSAT's published constants."""
    if mean_width < 3.5:
        return (0.9 + _BREAKS) ** -2.06
    return np.interp(mean_width, [4, 5, 7], [2.85, 3.7, 5.4]) ** -_BREAKS
