"""Which engines run on a formula, in what order, and for how long.

Budgets are in seconds of work, as the engines reckon them: see `Search`.
"""

from dataclasses import replace
from functools import partial

from satl0.engines.table import ENGINES, KISSAT, SHORT_CDCL, Engine
from satl0.schedule.features import Features
from satl0.schedule.race import Lane
from satl0.schedule.task import SLICE, Task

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
_STRUCTURE_GOES_FIRST = 0.5  # the same, after which Kissat shares the core of those searches
_GLANCE = 0.03  # a walk that hasn't solved a structured formula by then rarely will
_LITERALS_FOR_A_SECOND_OF_WALK = 100_000  # about as long as CDCL takes to load large counts
_LITERALS_FLIPPED_IN_A_ROUND = 50_000
_WALK_ON_EQUATIONS = 2.0  # a last resort, when CDCL is ruled out
_LEAST_SHARED_CORE_ALGEBRA = 2.0
_PROJECTED_IN_A_SECOND = 750  # unknowns; projection's work grows with their square

_SHORT_CDCL_GOES_FIRST = 0.1  # seconds by the clock; a small formula seldom needs a child process
_ROUNDS_OF_SHORT_CDCL = 2  # on larger ones, which are mostly either answered by then or hard
_ROUNDS_BEFORE_SHORT_CDCL = 2  # in which elimination answers small equations, with a certificate
_SMALL_SHARE = 0.05  # of the time, for an engine that has had its chance; CDCL hardly notices

# CDCL's time on random formulas grows so steeply that the walk's may, too. The point of reference
# is 3SAT on 250 variables, which the walk solves in milliseconds and CDCL refutes in seconds.
_REFERENCE_LITERALS, _REFERENCE_WALK, _GROWTH_OF_THE_WALK = 3200, 0.15, 4

# On a cover, the others wait for so many rounds of search and decimation, each 0.02 to 0.1 s.
_ROUNDS_BEFORE_PROVERS = 6  # they are slow to load, and most covers are found by then
_ROUNDS_BEFORE_CDCL = 12
_MOST_ROUNDS_BEFORE_CDCL = 60
_ROW_LITERALS_FOR_A_ROUND = 400  # on more, CDCL starts slower and is less likely to finish
_SHARED_CORE_SEARCH = 1.0
_SHARED_CORE_DECIMATION = 5.0
_PROOF_OF_A_SEARCH = 0.2  # a second opinion may be far slower than counting's certificate
_CDCL_GOES_FIRST = 0.3  # seconds by the clock, where there are many clauses beside the rows
_ROW_LITERALS_FOR_A_SECOND = 5000  # of full turns there; CDCL does better on few rows
_CLAUSE_LITERALS_IN_A_SECOND = 500_000  # while they become a cover, CDCL's answer would lie unread


def plan_for(task: Task, method: str | None = None, with_cdcl: bool = True) -> tuple[Lane, ...]:
    """The lanes for a task on this machine. A `method` that names an engine runs alone."""
    if method == "cdcl":
        second = [Lane((KISSAT,), delay=_SHORT_CDCL_GOES_FIRST)] if task.cores > 1 else []
        return (Lane((SHORT_CDCL, "cdcl")), *second)
    if method in ENGINES:
        return (Lane((method,)),)
    return plan(task.features, task.cores, with_cdcl, task.wants_drat)


def plan(
    features: Features, cores: int, with_cdcl: bool, wants_drat: bool = False
) -> tuple[Lane, ...]:
    """An engine that no rule places gets a lane of its own, and gives up where it can't help."""
    if features.is_cover:
        lanes = _on_a_cover(features, cores, with_cdcl)
    elif with_cdcl:
        lanes = [*_beside_cdcl(features, cores, wants_drat), *_late_cover_lanes(features, cores)]
    else:
        lanes = _without_cdcl(features)
    if with_cdcl and features.has_large_counts:
        lanes = _after_a_walk(features, lanes)
    return (*lanes, *(Lane((name,)) for name in ENGINES if name not in _PLACED))


def _after_a_walk(features: Features, lanes: list[Lane]) -> list[Lane]:
    """The walk counts a wide row's literals itself. CDCL needs an encoding many times as large,
    which isn't built until the walk has had time to flip each literal."""
    seconds = (features.row_literals + features.clause_literals) / _LITERALS_FOR_A_SECOND_OF_WALK
    rounds = features.counted_literals // _LITERALS_FLIPPED_IN_A_ROUND
    later = (replace(lane, waits=lane.waits + rounds) for lane in lanes)
    return [Lane(("walk",), seconds, share=_SMALL_SHARE), *later]


def _on_a_cover(features: Features, cores: int, with_cdcl: bool) -> list[Lane]:
    """The engines for covers have all cores to themselves at first."""
    shares_a_core = with_cdcl and cores == 1
    lanes = _cover_lanes(features, shares_a_core)
    rounds = features.row_literals // _ROW_LITERALS_FOR_A_ROUND
    rounds = min(max(rounds, _ROUNDS_BEFORE_CDCL), _MOST_ROUNDS_BEFORE_CDCL)
    if features.is_matching:  # an impossible one nearly always fails by counting or by parity
        search, decimation = lanes
        rounds = _MOST_ROUNDS_BEFORE_CDCL
        lanes = [search, Lane(_STRUCTURE), replace(decimation, waits=rounds)]
    else:
        lanes.append(Lane(_STRUCTURE, waits=_ROUNDS_BEFORE_PROVERS))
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
    budget = features.row_literals / _ROW_LITERALS_FOR_A_SECOND
    return [
        replace(lane, delay=delay, budget=min(budget, lane.budget or budget), share=_SMALL_SHARE)
        for lane in _cover_lanes(features, cores == 1)
    ]


def _without_cdcl(features: Features) -> list[Lane]:
    algebra, branches = _algebra(features), partial(_cover_lanes, shares_a_core=False)
    covers = [replace(lane, waits=_ROUNDS_BEFORE_PROVERS) for lane in branches(features)]
    if features.is_linear:
        return [Lane(algebra + _STRUCTURE), Lane(("walk",), budget=_WALK_ON_EQUATIONS), *covers]
    return [Lane(("walk",)), Lane(algebra), Lane(_STRUCTURE, branches=branches), *covers]


def _beside_cdcl(features: Features, cores: int, wants_drat: bool) -> list[Lane]:
    """With one core, whatever runs beside CDCL halves its speed, and so gets only a short while."""
    if features.is_linear:
        return _on_equations(features, cores)
    if features.looks_random and features.has_one_width:
        return _on_random_clauses(features, cores, wants_drat)
    lanes = [Lane(("walk",), _GLANCE, share=_SMALL_SHARE if features.looks_random else 0.0)]
    if 0 < features.unknowns <= _CHEAP_TO_ELIMINATE:
        # It may refute what CDCL never will, but must not hold up CDCL's quick answers.
        seconds = max(features.unknowns / _ELIMINATED_IN_A_SECOND, _CDCL_GOES_FIRST)
        lanes.append(Lane(("elimination",), delay=0.0 if features.is_small else seconds))
    if cores == 1:
        lanes.append(_structure_then("cdcl", features, cores))
    else:
        lanes += [
            Lane(("cdcl",), delay=_wait_for_short_cdcl(features)),
            _structure_then(KISSAT, features, cores),
            Lane((KISSAT,), delay=_STRUCTURE_GOES_FIRST, stands_in=True),
        ]
    if features.is_small or features.has_one_width:  # nearly all pairs: counting's best case
        return lanes
    short = Lane((SHORT_CDCL,), budget=_ROUNDS_OF_SHORT_CDCL * SLICE)
    return [short, *(replace(lane, waits=_ROUNDS_OF_SHORT_CDCL - 1) for lane in lanes)]


def _on_equations(features: Features, cores: int) -> list[Lane]:
    if cores == 1:
        algebra = Lane(_algebra(features), _shared_core_algebra(features))
    else:
        algebra = Lane((*_algebra(features), KISSAT))
    cdcl = Lane(("cdcl",))
    if features.is_small:
        cdcl = Lane((SHORT_CDCL, "cdcl"), waits=_ROUNDS_BEFORE_SHORT_CDCL)
    return [algebra, cdcl, Lane(_STRUCTURE, delay=_ALGEBRA_GOES_FIRST)]


def _on_random_clauses(features: Features, cores: int, wants_drat: bool) -> list[Lane]:
    """Kissat is the quicker solver on these, so it comes first unless a proof is wanted. The other
    takes over the walk's core."""
    size = features.clause_literals / _REFERENCE_LITERALS
    seconds = max(_REFERENCE_WALK * size**_GROWTH_OF_THE_WALK, _GLANCE)
    walk = Lane(("walk",), seconds, share=_SMALL_SHARE)
    first: str | Engine = "cdcl" if wants_drat else KISSAT
    second: str | Engine = KISSAT if wants_drat else "cdcl"
    structure = _structure_then(first, features, cores)
    if cores == 1:  # the second runs only if the first fails
        return [walk, replace(structure, engines=(*structure.engines, second))]
    start = _wait_for_short_cdcl(features)
    return [
        walk,
        Lane((first,), delay=start, stands_in=True),
        structure,
        Lane((second,), delay=max(start, seconds) if cores == 2 else start),
    ]


def _structure_then(solver: str | Engine, features: Features, cores: int) -> Lane:
    """The solver starts here only if there are lemmas for it, or if no other lane has begun it."""
    short = (SHORT_CDCL,) if features.is_small else ()
    branches = partial(_cover_lanes, shares_a_core=cores == 1)
    return Lane((*_STRUCTURE, *short, solver), branches=branches)


def _wait_for_short_cdcl(features: Features) -> float:
    return _SHORT_CDCL_GOES_FIRST if features.is_small else 0.0


def _shared_core_algebra(features: Features) -> float:
    return max(_LEAST_SHARED_CORE_ALGEBRA, (features.unknowns / _PROJECTED_IN_A_SECOND) ** 2)


def _algebra(features: Features) -> tuple[str, str]:
    kernel = features.unknowns - features.equations
    if features.unknowns <= _CHEAP_TO_ELIMINATE or kernel <= _ENUMERABLE_KERNEL:
        return "elimination", "projection"
    return "projection", "elimination"
