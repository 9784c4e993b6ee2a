"""Local search in the manner of probSAT (Balint and Schoening 2012).

It flips a variable of a random unsatisfied clause, preferring those that break few others. Very
fast on satisfiable random formulas, and mostly useless on structured ones.
"""

import numpy as np

from satl0.base.arrays import Array
from satl0.checker.evidence import found_model, gave_up
from satl0.engines.task import Search, Task
from satl0.reduction.cnf import to_cnf

try:
    from satl0.engines.walk_kernel import Walker

    IS_BUILT = True
except ImportError:
    IS_BUILT = False

NOT_BUILT = "the walk was not built, and steps aside: install satl0 again with a C compiler"
_SLICE = 2_000_000  # occurrences visited; about ten milliseconds
_BREAKS = np.arange(64.0)


def walk(task: Task) -> Search:
    if not IS_BUILT:
        return gave_up(NOT_BUILT)
    cnf, rng = to_cnf(task.formula), task.rng()
    clauses, n = cnf.dense.clauses, cnf.dense.variables
    if not clauses.widths.all():
        return gave_up("the walk cannot satisfy an empty clause")
    values = rng.integers(0, 2, n + 1, np.uint8)
    weights = _weights(len(clauses.literals) / max(len(clauses), 1))
    walker = Walker(clauses.literals, clauses.starts, values, weights, int(rng.integers(2**63)))
    # The budget grows with the formula, so that a small one with no model is given up quickly.
    for _ in range(1 + 1000 * n**3 // _SLICE):
        if walker.run(_SLICE):
            true = cnf.used[values[1:] == 1]
            return found_model("walk", true[true <= task.formula.variables])
        yield None
    return gave_up("the walk found no model")


def _weights(mean_width: float) -> Array:
    if mean_width < 3.5:
        return (0.9 + _BREAKS) ** -2.06
    return np.interp(mean_width, [4, 5, 7], [2.85, 3.7, 5.4]) ** -_BREAKS
