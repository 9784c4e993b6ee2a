"""Which engines run on a formula, in what order, and for how long.

Budgets are in seconds of work, as the engines reckon them: see `Search`.
"""

from satl0.engines.features import Features
from satl0.engines.race import Lane
from satl0.engines.table import ENGINES
from satl0.engines.task import Task

_PLACED = ("parity", "counting", "elimination", "projection", "walk", "cdcl")  # by the rules below
# Each gives up at once where it sees nothing. Parity has a second look if counting left equations.
_STRUCTURE = ("parity", "counting", "parity")

_CHEAP_TO_ELIMINATE = 8000  # unknowns
_ELIMINATED_IN_A_SECOND = 2000  # unknowns
_ENUMERABLE_KERNEL = 16  # dimensions, which elimination finishes off whatever the size

_ALGEBRA_GOES_FIRST = 1.0  # seconds by the clock; most linear formulas are answered by then
_GLANCE = 0.03  # a walk that hasn't solved a structured formula by then rarely will
_SHARED_CORE_WALK = 1.0  # solves most random formulas that CDCL would need long for
_WALK_ON_EQUATIONS = 2.0  # a last resort, when CDCL is ruled out
_LEAST_SHARED_CORE_ALGEBRA = 2.0
_PROJECTED_IN_A_SECOND = 750  # unknowns; projection's work grows with their square


def plan_for(task: Task, method: str | None = None, with_cdcl: bool = True) -> tuple[Lane, ...]:
    """The lanes for a task on this machine. A `method` that names an engine runs alone."""
    if method in ENGINES:
        return (Lane((method,)),)
    return plan(task.features, task.cores, with_cdcl)


def plan(features: Features, cores: int, with_cdcl: bool) -> tuple[Lane, ...]:
    """An engine that no rule places gets a lane of its own, and gives up where it can't help."""
    lanes = _beside_cdcl(features, cores) if with_cdcl else _without_cdcl(features)
    return (*lanes, *(Lane((name,)) for name in ENGINES if name not in _PLACED))


def _without_cdcl(features: Features) -> list[Lane]:
    algebra = _algebra(features)
    if features.is_linear:
        return [Lane(algebra + _STRUCTURE), Lane(("walk",), budget=_WALK_ON_EQUATIONS)]
    return [Lane(("walk",)), Lane(algebra), Lane(_STRUCTURE)]


def _beside_cdcl(features: Features, cores: int) -> list[Lane]:
    """CDCL has a late turn, so that an easy formula never starts it. With one core, whatever runs
    beside it halves its speed, and so gets only a short while."""
    # The lane's own CDCL starts only if there are lemmas for it, or if no other lane has one.
    structure, cdcl = Lane((*_STRUCTURE, "cdcl")), Lane(("cdcl",))
    if features.is_linear:
        enough = max(_LEAST_SHARED_CORE_ALGEBRA, (features.unknowns / _PROJECTED_IN_A_SECOND) ** 2)
        algebra = Lane(_algebra(features), budget=enough if cores == 1 else None)
        return [algebra, cdcl, Lane(_STRUCTURE, delay=_ALGEBRA_GOES_FIRST)]
    searches = [structure] if cores == 1 else [structure, cdcl]
    if features.looks_random:
        return [Lane(("walk",), budget=_SHARED_CORE_WALK if cores == 1 else None), *searches]

    lanes = [Lane(("walk",), budget=_GLANCE), *searches]
    if 0 < features.unknowns <= _CHEAP_TO_ELIMINATE:
        # It may refute what CDCL never will, but must not hold up CDCL's quick answers.
        seconds = features.unknowns / _ELIMINATED_IN_A_SECOND
        lanes.append(Lane(("elimination",), delay=seconds if seconds > 1 else 0))
    return lanes


def _algebra(features: Features) -> tuple[str, str]:
    kernel = features.unknowns - features.equations
    if features.unknowns <= _CHEAP_TO_ELIMINATE or kernel <= _ENUMERABLE_KERNEL:
        return "elimination", "projection"
    return "projection", "elimination"
