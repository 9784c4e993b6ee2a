"""The table of engines. Flags, clashes, the race, the fuzz and the tests all follow from it.

The command line reads this for its help, so it must not import a numerical library.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from satl0.schedule.engine import Engine
from satl0.schedule.policy import (
    BRIEF,
    FAVOURITE,
    LONG_SHOT,
    Promise,
    growing_lead,
    quick_to_set_up,
)

if TYPE_CHECKING:
    from satl0.schedule.features import Features

_Judge = Callable[["Features"], Promise | None]


def _of_the_walk(formula: "Features") -> Promise | None:
    if formula.looks_random:
        return growing_lead(formula.literals)
    return None if formula.is_linear else quick_to_set_up(formula.literals)


def _of_counting(formula: "Features") -> Promise:
    return FAVOURITE if formula.is_mostly_pairs or formula.is_like_a_roster else BRIEF


def _on_covers(formula: "Features") -> Promise | None:
    return FAVOURITE if formula.is_cover else LONG_SHOT if formula.is_like_a_cover else None


def _of_the_search(formula: "Features") -> Promise | None:
    if formula.is_cover_with_multiplicities:
        return LONG_SHOT if formula.has_bare_bounds else FAVOURITE
    return _on_covers(formula)


def _of_elimination(formula: "Features") -> Promise:
    """On a cover, elimination finds arguments by divisibility that no search would."""
    if formula.is_linear:
        return FAVOURITE
    return BRIEF if formula.is_pinned or formula.is_cover else LONG_SHOT


def _of_projection(formula: "Features") -> Promise | None:
    if formula.is_linear:
        return FAVOURITE
    return LONG_SHOT if formula.equations else None


def _on_colourings(formula: "Features") -> Promise | None:
    """The lead grows with the size, since CDCL is good at small colourings. Any other formula with
    clauses of two literals is worth a long shot, since a part of it may be a colouring."""
    if formula.is_a_colouring:
        return growing_lead(formula.literals)
    return quick_to_set_up(formula.literals) if formula.pairs else None


def _elsewhere(promise: _Judge) -> _Judge:
    """The promise, except that on a plain colouring the engine is a long shot. Such a formula has
    its own engines, and the features that the others ask for are slow to work out on it."""
    return lambda formula: LONG_SHOT if formula.is_only_a_colouring else promise(formula)


_PEELING = "satl0.colouring.peeling_kernel"

_ENGINES = (
    Engine(
        "parity",
        "satl0.engines.parity.engine:parity",
        promise=_elsewhere(lambda formula: FAVOURITE if formula.is_mostly_xors else BRIEF),
        proof="certificate",
        how_it_solves="It read constraints as equations modulo 2 (XORs), and solved those.",
        how_it_refutes="It added up equations modulo 2 (XORs) until they gave a contradiction.",
    ),
    Engine(
        "counting",
        "satl0.engines.counting.engine:counting",
        promise=_elsewhere(_of_counting),
        proof="certificate",
        how_it_solves="It solved the constraints in fractions, and rounded those to 0s and 1s.",
        how_it_refutes="It added up constraints, and they need more true literals than they allow.",
    ),
    Engine(
        "elimination",
        "satl0.engines.elimination:elimination",
        promise=_elsewhere(_of_elimination),
        proof="certificate",
        how_it_solves="It set forced variables, and solved exactly-one constraints as equations.",
        how_it_refutes="It got a contradiction from forced values or exactly-one equations.",
    ),
    Engine(
        "projection",
        "satl0.engines.projection:projection",
        promise=_elsewhere(_of_projection),
        how_it_solves="It searched the exactly-one equations' solutions for one of 0s and 1s.",
    ),
    Engine(
        "walk",
        "satl0.engines.walk:walk",
        promise=_elsewhere(_of_the_walk),
        kernels=("satl0.engines.walk_kernel",),
        how_it_solves="It flipped one variable at a time until every constraint held.",
    ),
    Engine(
        "search",
        "satl0.engines.search:search",
        promise=_elsewhere(_of_the_search),
        exhaustive=True,
        lister="satl0.engines.search:each_cover",
        kernels=("satl0.cover.tree_kernel", "satl0.cover.order_kernel"),
        how_it_solves="It treated the formula as an exact cover, and tried choices in turn.",
        how_it_refutes="It treated the formula as an exact cover, and ruled out every choice.",
    ),
    Engine(
        "decimation",
        "satl0.engines.decimation:decimation",
        promise=_elsewhere(_on_covers),
        kernels=("satl0.engines.decimation_kernel",),
        how_it_solves="It estimated each choice's odds, and favoured the best until all fitted.",
    ),
    Engine(
        "pieces",
        "satl0.engines.colouring.pieces:pieces",
        promise=_on_colourings,
        takes_bounds=False,
        proof="certificate",
        kernels=(
            _PEELING,
            "satl0.colouring.guessing_kernel",
            "satl0.colouring.weighing_kernel",
            "satl0.cover.tree_kernel",
            "satl0.cover.order_kernel",
        ),
        how_it_solves="It learnt colour classes with no teacher, and assembled a colouring.",
        how_it_refutes="It weighed the vertices, and so many colour classes can't hold the weight.",
    ),
    Engine(
        "tabu",
        "satl0.engines.colouring.tabu:tabu",
        promise=_on_colourings,
        takes_bounds=False,
        kernels=(_PEELING, "satl0.colouring.tabu_kernel"),
        how_it_solves="It coloured greedily, and recoloured vertices while any clash was left.",
    ),
    Engine(
        "cdcl",
        "satl0.engines.cdcl:cdcl",
        general=True,
        takes_bounds=False,
        proof="drat",
        exhaustive=True,
        lister="satl0.engines.cdcl:each_model",
        how_it_solves="One of PySAT's clause-learning solvers searched until it had a model.",
        how_it_refutes="One of PySAT's clause-learning solvers ruled out every assignment.",
    ),
)
ENGINES = {engine.name: engine for engine in _ENGINES}


def engines_for(method: str | None = None, without: str | None = None) -> list[Engine]:
    """The engine that a `method` names, alone; or else all, `without` the one of that name."""
    if method in ENGINES:
        return [ENGINES[method].insisting()]
    return [engine for engine in ENGINES.values() if engine.name != without]
