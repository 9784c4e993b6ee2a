"""The classes of `pysat.solvers`, so that a script changes one import.

Each is a `Solver` with its name fixed, and with the parameters of PySAT's class. `help(Solver)`
says how they differ from PySAT's.
"""

# A script that imports * from PySAT's module gets CNFPlus and IDPool with it.
from pysat.solvers import CNFPlus, IDPool, NoSuchSolverError, SolverNames

from satl0.incremental.classes import class_for
from satl0.incremental.names import NAMED
from satl0.incremental.solver import Solver

cms_present = ergo_present = True  # their stand-ins are always there

__all__ = [
    "CNFPlus",
    "IDPool",
    "NoSuchSolverError",
    "Solver",
    "SolverNames",
    "cms_present",
    "ergo_present",
]
__all__ += [named.class_name for named in NAMED]
globals().update({named.class_name: class_for(named, __name__) for named in NAMED})
