"""A solver unrelated to the CDCL engine, run in a child process. Imports no NumPy."""

from collections.abc import Iterator

from pysat.solvers import Solver

from satl0.checker.encode import load
from satl0.process.packing import Packed, unpack

SOLVER = "glucose4"


def satisfiable(clauses: Packed, exactly_one: Packed, variables: int) -> Iterator[bool]:
    solver = Solver(name=SOLVER)
    load(solver, unpack(clauses), unpack(exactly_one), variables)
    yield solver.solve()
