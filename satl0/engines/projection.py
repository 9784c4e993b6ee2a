"""Look for a point that is both a real solution of the exactly-one constraints and a 0/1 vector.

`algebra/solution_space.py` gives the real solutions, and `algebra/projections.py` searches them.
The other clauses are then satisfied greedily. This is strong when the kernel is small, and it never
refutes. The search is in floating point, so its path can depend on the linear algebra library and
on that library's number of threads.
"""

from random import Random

from satl0.algebra.modular import MOST_FREE_UNKNOWNS
from satl0.algebra.projections import binary_points
from satl0.base.errors import ChildFailed
from satl0.proof.finding import found_model, gave_up
from satl0.runtime.loading import load
from satl0.runtime.turns import SLICE
from satl0.schedule.task import Search, Task

_LARGEST_BASIS = 40_000_000  # entries
_SQUARED_DIMENSIONS_FOR_A_RESTART = 50  # a larger kernel has many more places to get stuck
_SECONDS_TO_LOAD_SCIPY = 0.2
_SECONDS_FOR_AN_ENTRY = 4e-8  # of the basis, in the products between two looks at the runs


def projection(task: Task) -> Search:
    linear, rng = task.linear, Random(task.seed)
    if linear.refuted or not linear.formula.exactly_one:
        return gave_up("projection has no exactly-one constraints to work on")
    yield SLICE
    peeling = linear.equations.peeling
    free = len(peeling.free)
    if (
        free > MOST_FREE_UNKNOWNS
        or (free - len(peeling.core)) * len(linear.variables) > _LARGEST_BASIS
    ):
        return gave_up("the kernel is too large for projection")
    yield _SECONDS_TO_LOAD_SCIPY
    try:
        space = yield from load("satl0.algebra.solution_space:solution_space")(linear.equations)
    except ChildFailed as failure:
        return gave_up(f"projection's process {failure}", failure.stopped)
    if space is None:
        return gave_up("projection found no real solution to start from")
    x0, K = space
    restarts = 1 + K.shape[1] ** 2 // _SQUARED_DIMENSIONS_FOR_A_RESTART
    for points in binary_points(x0, K, restarts, task.rng()):
        for point in points:
            if (true_variables := linear.complete(point, rng)) is not None:
                return found_model(true_variables)
        yield max(SLICE, K.size * _SECONDS_FOR_AN_ENTRY)
    return gave_up("projection found no model")
