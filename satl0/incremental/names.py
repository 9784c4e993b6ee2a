"""Which CDCL solver runs for each of PySAT's names."""

from pysat import solvers
from pysat.solvers import NoSuchSolverError, SolverNames

# Minicard and Gluecard are MiniSat and Glucose with at-most constraints built in. The solvers that
# can't be stopped and resumed under assumptions give way to their nearest relative that can.
_STANDS_IN_FOR = {
    "Minicard": ("minisat22", "minisatgh", "minisatep", "minicard", "ergo"),
    "Gluecard3": ("glucose3", "gluecard3"),
    "Gluecard4": ("glucose4", "glucose42", "gluecard4"),
    "Cadical153": ("cadical103", "cadical153"),
    "Cadical195": (
        *("cadical195", "kissat404", "lingeling", "cryptosat"),
        *("maplechrono", "maplecm", "maplesat", "mergesat3"),
    ),
    "Cadical300": ("cadical300",),
}


def solver_class(name: str) -> type:
    for stand_in, families in _STANDS_IN_FOR.items():
        if any(str(name).lower() in getattr(SolverNames, family, ()) for family in families):
            return getattr(solvers, stand_in)
    raise NoSuchSolverError(f"PySAT has no solver named {name!r}")
