"""Local search in the manner of probSAT (Balint and Schoening 2012).

It flips a variable of a random unsatisfied clause, preferring those that break few others. Very
fast on satisfiable random formulas, and mostly useless on structured ones.
"""

from random import Random

import numpy as np

from satl0.base.arrays import Array
from satl0.checker.evidence import found_model, gave_up
from satl0.engines.task import SLICE, Search, Task
from satl0.engines.walk_kernel import Walker
from satl0.reduction.cnf import to_cnf

_VISITS_IN_A_SLICE = 2_000_000  # of occurrences
_VISITS_FOR_A_LITERAL = 150  # in a slice; so a small formula's turn is short
_VISITS_BEFORE_GIVING_UP = 1000  # times the cube of the variables, so a small formula is left soon
_BREAKS = np.arange(64.0)  # a flip that breaks more is as good as never taken


def walk(task: Task) -> Search:
    cnf, rng = to_cnf(task.formula), Random(task.seed)  # loads sooner than NumPy's
    clauses, n = cnf.dense.clauses, cnf.dense.variables
    if not clauses.widths.all():
        return gave_up("the walk cannot satisfy an empty clause")
    values = np.frombuffer(rng.randbytes(n + 1), np.uint8) & 1
    weights = _weights(len(clauses.literals) / max(len(clauses), 1))
    walker = Walker(clauses.literals, clauses.starts, values, weights, rng.getrandbits(64))
    visits = min(_VISITS_FOR_A_LITERAL * (1 + len(clauses.literals)), _VISITS_IN_A_SLICE)
    for _ in range(1 + _VISITS_BEFORE_GIVING_UP * n**3 // visits):
        if walker.run(visits):
            true = cnf.used[values[1:] == 1]
            return found_model(true[true <= task.formula.variables])
        yield SLICE * visits / _VISITS_IN_A_SLICE
    return gave_up("the walk found no model")


def _weights(mean_width: float) -> Array:
    """A flip's weight by the clauses that it breaks, with probSAT's published constants."""
    if mean_width < 3.5:
        return (0.9 + _BREAKS) ** -2.06
    return np.interp(mean_width, [4, 5, 7], [2.85, 3.7, 5.4]) ** -_BREAKS
