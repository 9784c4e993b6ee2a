"""The child process of the second opinion on UNSAT. Imports no NumPy, to start quickly."""

from collections.abc import Iterator

from pysat.solvers import Solver

from satl0.checker.encode import fresh_variables, load
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.packing import Packed, unpack

SOLVER = "glucose4"

# The number of variables, and the kind, the rows and the parameters of each block.
PackedFormula = tuple[int, list[tuple[str, Packed, list[int]]]]


def load_formula(solver: Solver, formula: PackedFormula, deadline: Deadline = NEVER) -> None:
    variables, blocks = formula
    fresh = fresh_variables(variables)
    for kind, rows, parameters in blocks:
        load(solver, kind, unpack(rows), parameters, fresh, deadline)


def is_satisfiable(formula: PackedFormula) -> Iterator[bool]:
    solver = Solver(name=SOLVER)
    load_formula(solver, formula)
    yield solver.solve()
