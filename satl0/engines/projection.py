"""l0 search in the kernel of the exactly-one constraints. Strong when the kernel is small."""

from satl0.algebra.modular import MOST_FREE_UNKNOWNS
from satl0.algebra.projections import binary_points
from satl0.checker.evidence import found_model, gave_up
from satl0.engines.task import Search, Task

_LARGEST_BASIS = 40_000_000  # entries


def projection(task: Task) -> Search:
    linear, rng = task.linear, task.rng()
    if linear.refuted or not linear.formula.exactly_one:
        return gave_up("projection has no exactly-one constraints to work on")
    yield None
    peeling = linear.equations.peeling
    free = len(peeling.free)
    if (
        free > MOST_FREE_UNKNOWNS
        or (free - len(peeling.core)) * len(linear.variables) > _LARGEST_BASIS
    ):
        return gave_up("the kernel is too large for projection")
    from satl0.algebra.kernel import solution_space  # SciPy

    yield None
    if (space := solution_space(linear.equations, task.deadline)) is None:
        return gave_up("projection found no real solution to start from")
    x0, K = space
    for points in binary_points(x0, K, 1 + K.shape[1] ** 2 // 50, rng):
        for point in points:
            if (true_variables := linear.complete(point, rng)) is not None:
                return found_model("projection", true_variables)
        yield None
    return gave_up("projection found no model")
