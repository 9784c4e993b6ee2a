"""The child process of the CDCL engine. Imports no NumPy, to start quickly."""

from collections.abc import Iterator

from pysat.solvers import Solver

from satl0.process.packing import Packed, unpack

SOLVER = "cadical300"


def search(clauses: Packed) -> Iterator[tuple[bool, list[int]]]:
    """Whether the clauses are satisfiable, and the true variables."""
    solver = Solver(name=SOLVER)
    for clause in unpack(clauses):
        solver.add_clause(clause)
    # No budget is ever set: after one, False could also mean that it ran out.
    satisfiable = solver.solve()
    yield satisfiable, [literal for literal in solver.get_model() or () if literal > 0]
