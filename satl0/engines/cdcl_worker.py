"""The child process of the CDCL engine. Imports no NumPy, to start quickly.

No budget is ever set: after one, PySAT's False can also mean that it ran out.
"""

import os
from collections.abc import Iterator

import pysolvers
from pysat.solvers import Solver

from satl0.base.packing import Packed, unpack

SOLVER = "cadical300"


def search(clauses: Packed, proof_descriptor: int | None) -> Iterator[list[int] | bool]:
    """The true variables, or else False. A binary DRAT proof goes to the descriptor, if given."""
    solver = Solver(name=SOLVER, with_proof=proof_descriptor is not None)
    if proof_descriptor is not None:
        os.dup2(proof_descriptor, solver.solver.prfile.fileno())
    solver.append_formula(unpack(clauses))
    if solver.solve():
        yield [literal for literal in solver.get_model() if literal > 0]
        return
    if proof_descriptor is not None:
        pysolvers.flushpr(solver.solver.prfp)
    yield False


def each_model(clauses: Packed, variables: int) -> Iterator[list[int] | bool]:
    """The true variables of all models that differ on the first `variables`, then False."""
    solver = Solver(name=SOLVER)
    solver.append_formula(unpack(clauses))
    while solver.solve():
        model = solver.get_model()[:variables]
        yield [literal for literal in model if literal > 0]
        solver.add_clause([-literal for literal in model])
    yield False
