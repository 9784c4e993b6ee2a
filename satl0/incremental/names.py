"""Which CDCL solver runs for each of PySAT's names, and what it must do to pass for that one."""

from dataclasses import dataclass
from typing import Literal

from satl0.cdcl.adapter import MINICARD, MINISAT_GH, family_of

FINISHER = "cadical195"


@dataclass(frozen=True)
class StandIn:
    """`solver` takes every call. With `has_finisher`, FINISHER takes a hard one with no budget.

    A call gets `least_conflicts` even if its budget is smaller, or is spent.
    """

    solver: str
    has_finisher: bool = False
    keeps_phases: Literal["always", "if hard", "never"] = "never"
    least_conflicts: int = 0


# Only solvers that can be stopped in time, and resumed under assumptions, run here. Minicard is
# MiniSat with at-most constraints built in, and it answers as all of MiniSat's descendants do.
_STAND_INS = {
    ("minisat22", "minicard"): StandIn(MINICARD),
    ("minisatgh",): StandIn(MINISAT_GH, keeps_phases="always"),
    ("minisatep",): StandIn(MINICARD, keeps_phases="always"),
    ("ergo",): StandIn(MINICARD, keeps_phases="if hard"),
    # Glucose looks at a budget only when it restarts, which is after 50 conflicts at the earliest.
    ("glucose3", "glucose4", "glucose42", "gluecard3", "gluecard4"): StandIn(
        MINICARD, has_finisher=True, least_conflicts=50
    ),
    ("maplechrono", "maplecm", "maplesat", "mergesat3"): StandIn(MINICARD, has_finisher=True),
    ("cadical103", "cadical153"): StandIn("cadical153"),
    ("cadical195", "kissat404", "cryptosat"): StandIn("cadical195"),
    ("lingeling",): StandIn("cadical195", keeps_phases="always"),
    ("cadical300",): StandIn("cadical300"),
}


def stand_in_for(name: str) -> StandIn:
    family = family_of(name, [family for families in _STAND_INS for family in families])
    return next(stand_in for families, stand_in in _STAND_INS.items() if family in families)
