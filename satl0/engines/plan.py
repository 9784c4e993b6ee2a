"""Which engines suit a formula, judged from cheap features."""

import os

import numpy as np

from satl0.engines.cdcl import cdcl
from satl0.engines.elimination import elimination
from satl0.engines.projection import projection
from satl0.engines.race import after_waiting, for_at_most, one_after_another
from satl0.engines.task import Engine, Task
from satl0.engines.walk import walk

ENGINES: dict[str, Engine] = {
    "elimination": elimination,
    "projection": projection,
    "walk": walk,
    "cdcl": cdcl,
}
_DENSE_ENOUGH = 0.6  # constraints for each of their variables; below it the kernel is too large
_CHEAP_TO_ELIMINATE = 8000  # variables
_ELIMINATED_IN_A_MOMENT = 2000


def choose_engines(task: Task, method: str | None, with_cdcl: bool) -> list[Engine]:
    """Engines to run side by side. CDCL comes last, so that an easy formula never starts it."""
    if method in ENGINES:
        return [ENGINES[method]]
    constraints, variables = linear_size(task)
    if variables <= _CHEAP_TO_ELIMINATE or variables - constraints <= 16:
        algebra = one_after_another(elimination, projection)
    else:
        algebra = one_after_another(projection, elimination)

    if not with_cdcl:
        return [algebra, for_at_most(walk, slices=200)] if is_linear(task) else [walk, algebra]
    # With one core, whatever runs beside CDCL halves its speed, so it only gets a short while.
    one_core = _cores() == 1
    if is_linear(task):
        return [for_at_most(algebra, slices=500) if one_core else algebra, cdcl]
    widths = task.structured.clauses.widths
    looks_random = not constraints and np.count_nonzero(widths >= 3) >= 0.9 * len(widths)
    walker = (
        walk if looks_random and not one_core else for_at_most(walk, 100 if looks_random else 3)
    )
    if not 0 < variables <= _CHEAP_TO_ELIMINATE:
        return [walker, cdcl]
    # A counting argument may refute what CDCL never will, but must not hold up its quick answers.
    patience = variables / _ELIMINATED_IN_A_MOMENT if variables > _ELIMINATED_IN_A_MOMENT else 0
    return [walker, cdcl, after_waiting(elimination, seconds=patience)]


def linear_size(task: Task) -> tuple[int, int]:
    """Exactly-one constraints, and their variables. Pairs, which only rename, don't count."""
    constraints = task.structured.exactly_one
    wide = constraints.select(constraints.widths >= 3)
    return len(wide), int(np.count_nonzero(np.diff(np.sort(np.abs(wide.literals)), prepend=0)))


def is_linear(task: Task) -> bool:
    constraints, variables = linear_size(task)
    return constraints > _DENSE_ENOUGH * variables


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
