"""A solver unrelated to the CDCL engine, run in a child process. Imports no NumPy."""

from collections.abc import Iterator

from pysat.solvers import Solver

from satl0.base.packing import Packed, unpack
from satl0.checker.encode import fresh_variables, load

SOLVER = "glucose4"


def satisfiable(blocks: dict[str, tuple[Packed, list[int]]], variables: int) -> Iterator[bool]:
    solver, fresh = Solver(name=SOLVER), fresh_variables(variables)
    for kind, (rows, parameters) in blocks.items():
        load(solver, kind, unpack(rows), parameters, fresh)
    yield solver.solve()
