"""The table of PySAT's solvers: the class of each, and the CDCL solver that runs in its place."""

from typing import Literal, NamedTuple

from satl0.cdcl.adapter import MINICARD, MINISAT_GH, family_of

FINISHER = "cadical195"
_USUAL = "incr with_proof warm_start"
_WITH_CARD = f"{_USUAL} native_card"


class StandIn(NamedTuple):
    """`solver` takes every call. With `has_finisher`, FINISHER takes a hard one with no budget.

    `keeps_phases` says when every model must follow `set_phases` (see `phases`). A call gets
    `least_conflicts` even if its budget is smaller, or is spent. `options` says what becomes of
    the options that `configure` is given.
    """

    solver: str
    has_finisher: bool = False
    keeps_phases: Literal["always", "if hard", "never"] = "never"
    least_conflicts: int = 0
    options: Literal["passed on", "refused", "ignored"] = "ignored"


class Named(NamedTuple):
    """One of PySAT's solvers. `family` is its attribute in `SolverNames`.

    Its class's constructor and `new` take `bootstrap_with`, `use_timer`, and then their own
    parameters, in the order given here.
    """

    class_name: str
    family: str
    stand_in: StandIn
    new: str
    constructor: str = _USUAL


def _cadical(version: str) -> StandIn:
    return StandIn(version, options="passed on")


# Only solvers that can be stopped in time, and resumed under assumptions, run here. Minicard is
# MiniSat with at-most constraints built in, and it answers as all of MiniSat's descendants do.
# Lingeling's licence forbids commercial use, so it must never run here.
_MINISAT = StandIn(MINICARD)
_MINISAT_EP = StandIn(MINICARD, keeps_phases="always")
_ERGO = StandIn(MINICARD, keeps_phases="if hard", options="refused")
_MAPLE = StandIn(MINICARD, has_finisher=True)
# Glucose looks at a budget only when it restarts, which is after 50 conflicts at the earliest.
_GLUCOSE = StandIn(MINICARD, has_finisher=True, least_conflicts=50)

NAMED = (
    Named("Cadical103", "cadical103", StandIn("cadical153"), "with_proof"),
    Named("Cadical153", "cadical153", _cadical("cadical153"), "with_proof"),
    Named("Cadical195", "cadical195", _cadical("cadical195"), "with_proof native_card", _WITH_CARD),
    Named(
        "Cadical300",
        "cadical300",
        _cadical("cadical300"),
        "with_proof native_card sync_with",
        f"{_WITH_CARD} sync_with",
    ),
    Named("CryptoMinisat", "cryptosat", StandIn("cadical195"), ""),
    Named("Ergo", "ergo", _ERGO, "with_proof warm_start native_card", _WITH_CARD),
    Named("Gluecard3", "gluecard3", _GLUCOSE, _USUAL),
    Named("Gluecard4", "gluecard4", _GLUCOSE, _USUAL),
    Named("Glucose3", "glucose3", _GLUCOSE, _USUAL),
    Named("Glucose4", "glucose4", _GLUCOSE, _USUAL),
    Named("Glucose42", "glucose42", _GLUCOSE._replace(options="refused"), _USUAL),
    Named("Kissat404", "kissat404", StandIn("cadical195"), ""),
    Named("Lingeling", "lingeling", StandIn("cadical195", keeps_phases="always"), "with_proof"),
    Named("MapleChrono", "maplechrono", _MAPLE, "with_proof"),
    Named("MapleCM", "maplecm", _MAPLE, "with_proof warm_start"),
    Named("Maplesat", "maplesat", _MAPLE, "with_proof warm_start"),
    Named("Mergesat3", "mergesat3", _MAPLE, "", ""),
    Named("Minicard", "minicard", _MINISAT, "warm_start"),
    Named("Minisat22", "minisat22", _MINISAT, "warm_start"),
    Named("MinisatEP", "minisatep", _MINISAT_EP, "warm_start native_card", _WITH_CARD),
    Named("MinisatGH", "minisatgh", StandIn(MINISAT_GH, keeps_phases="always"), "warm_start"),
)
_STAND_INS = {named.family: named.stand_in for named in NAMED}


def stand_in_for(name: str) -> StandIn:
    return _STAND_INS[family_of(name, _STAND_INS)]
