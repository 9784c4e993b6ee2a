"""Which engines run on a formula, in what order, and for how long.

Budgets are in seconds of work, as the engines reckon them: see `Search`.
"""

from dataclasses import replace
from functools import partial

from satl0.engines.features import Features
from satl0.engines.race import Lane
from satl0.engines.table import ENGINES
from satl0.engines.task import Task

# By the rules below.
_PLACED = (
    "parity",
    "counting",
    "elimination",
    "projection",
    "walk",
    "search",
    "decimation",
    "cdcl",
)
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

# On a cover, the others wait for so many rounds of search and decimation, each 0.02 to 0.1 s.
_ROUNDS_BEFORE_PROVERS = 6  # they are slow to load, and most covers are found by then
_ROUNDS_BEFORE_CDCL = 12
_MOST_ROUNDS_BEFORE_CDCL = 60
_ROW_LITERALS_FOR_A_ROUND = 400  # on more, CDCL starts slower and is less likely to finish
_SHARED_CORE_SEARCH = 1.0
_SHARED_CORE_DECIMATION = 5.0
_PROOF_OF_A_SEARCH = 0.2  # a second opinion may be far slower than counting's certificate
_CDCL_GOES_FIRST = 0.3  # seconds by the clock, where there are many clauses beside the rows
_CLAUSE_LITERALS_IN_A_SECOND = 500_000  # while they become a cover, CDCL's answer would lie unread


def plan_for(task: Task, method: str | None = None, with_cdcl: bool = True) -> tuple[Lane, ...]:
    """The lanes for a task on this machine. A `method` that names an engine runs alone."""
    if method in ENGINES:
        return (Lane((method,)),)
    return plan(task.features, task.cores, with_cdcl)


def plan(features: Features, cores: int, with_cdcl: bool) -> tuple[Lane, ...]:
    """An engine that no rule places gets a lane of its own, and gives up where it can't help."""
    if features.is_cover:
        lanes = _on_a_cover(features, cores, with_cdcl)
    elif with_cdcl:
        lanes = [*_beside_cdcl(features, cores), *_late_cover_lanes(features, cores)]
    else:
        lanes = _without_cdcl(features)
    return (*lanes, *(Lane((name,)) for name in ENGINES if name not in _PLACED))


def _on_a_cover(features: Features, cores: int, with_cdcl: bool) -> list[Lane]:
    """The engines for covers have all cores to themselves at first."""
    shares_a_core = with_cdcl and cores == 1
    lanes = _cover_lanes(features, shares_a_core)
    lanes.append(Lane(_STRUCTURE, waits=_ROUNDS_BEFORE_PROVERS))
    rounds = features.row_literals // _ROW_LITERALS_FOR_A_ROUND
    rounds = min(max(rounds, _ROUNDS_BEFORE_CDCL), _MOST_ROUNDS_BEFORE_CDCL)
    if features.is_linear:
        budget = _shared_core_algebra(features) if shares_a_core else None
        lanes.append(Lane(_algebra(features), budget, waits=_ROUNDS_BEFORE_PROVERS))
        rounds = _ROUNDS_BEFORE_CDCL  # few choices suit it too
    elif not with_cdcl:
        lanes.append(Lane(_algebra(features), waits=rounds))
    elif features.unknowns <= _CHEAP_TO_ELIMINATE:
        is_quick = features.unknowns <= _ELIMINATED_IN_A_SECOND
        lanes.append(Lane(("elimination",), waits=_ROUNDS_BEFORE_PROVERS if is_quick else rounds))
    if with_cdcl:
        return [*lanes, Lane(("cdcl",), waits=rounds)]
    return [*lanes, Lane(("walk",), budget=_WALK_ON_EQUATIONS, waits=rounds)]


def _cover_lanes(features: Features, shares_a_core: bool) -> list[Lane]:
    if not features.is_nearly_a_cover:
        return []
    provers = [Lane(_STRUCTURE, _PROOF_OF_A_SEARCH)]
    if features.unknowns <= _ELIMINATED_IN_A_SECOND:
        provers.append(Lane(("elimination",), _PROOF_OF_A_SEARCH))
    return [
        Lane(("search",), _SHARED_CORE_SEARCH if shares_a_core else None, provers=tuple(provers)),
        Lane(("decimation",), _SHARED_CORE_DECIMATION if shares_a_core else None),
    ]


def _late_cover_lanes(features: Features, cores: int) -> list[Lane]:
    """For rows among many clauses, such as a colouring's, which CDCL often answers at once."""
    delay = _CDCL_GOES_FIRST + features.clause_literals / _CLAUSE_LITERALS_IN_A_SECOND
    return [replace(lane, delay=delay) for lane in _cover_lanes(features, cores == 1)]


def _without_cdcl(features: Features) -> list[Lane]:
    algebra, branches = _algebra(features), partial(_cover_lanes, shares_a_core=False)
    covers = [replace(lane, waits=_ROUNDS_BEFORE_PROVERS) for lane in branches(features)]
    if features.is_linear:
        return [Lane(algebra + _STRUCTURE), Lane(("walk",), budget=_WALK_ON_EQUATIONS), *covers]
    return [Lane(("walk",)), Lane(algebra), Lane(_STRUCTURE, branches=branches), *covers]


def _beside_cdcl(features: Features, cores: int) -> list[Lane]:
    """CDCL has a late turn, so that an easy formula never starts it. With one core, whatever runs
    beside it halves its speed, and so gets only a short while."""
    # The lane's own CDCL starts only if there are lemmas for it, or if no other lane has one.
    branches = partial(_cover_lanes, shares_a_core=cores == 1)
    structure, cdcl = Lane((*_STRUCTURE, "cdcl"), branches=branches), Lane(("cdcl",))
    if features.is_linear:
        algebra = Lane(_algebra(features), _shared_core_algebra(features) if cores == 1 else None)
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


def _shared_core_algebra(features: Features) -> float:
    return max(_LEAST_SHARED_CORE_ALGEBRA, (features.unknowns / _PROJECTED_IN_A_SECOND) ** 2)


def _algebra(features: Features) -> tuple[str, str]:
    kernel = features.unknowns - features.equations
    if features.unknowns <= _CHEAP_TO_ELIMINATE or kernel <= _ENUMERABLE_KERNEL:
        return "elimination", "projection"
    return "projection", "elimination"
