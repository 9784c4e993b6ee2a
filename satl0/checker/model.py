"""Have PySAT confirm a model."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from pysat.solvers import Solver

from satl0.arrays import Array
from satl0.checker.encode import load
from satl0.errors import InputError
from satl0.formula.formula import Formula, FormulaLike, as_formula
from satl0.formula.rows import Rows, as_literals
from satl0.process.deadline import NEVER, Deadline

_SOLVER = "minisat22"  # quick to load, and unrelated to the CDCL engine
CHECKER = f"pysat:{_SOLVER}"


def check(formula: FormulaLike, model: Iterable[int] | None) -> bool:
    """Whether the literals of `model` satisfy the formula, whatever the other variables are."""
    return model is not None and fault(as_formula(formula), model) is None


def fault(formula: Formula, model: Iterable[int]) -> str | None:
    """Why the literals are no model of the formula, or None if PySAT confirms them.

    A model that is no collection of integers is an InputError.
    """
    integers = as_literals(model, "the model")
    try:
        literals = Rows.of([integers]).literals
    except InputError as error:
        return str(error)
    true, false = literals[literals > 0], -literals[literals < 0]
    if len(both := np.intersect1d(true, false)):
        return f"variable {both[0]} is both true and false"
    highest = int(np.abs(literals).max(initial=0))
    # A solver that was given an encoding of exactly-one also reports that encoding's variables.
    if highest > formula.variables and not formula.exactly_one:
        return f"it sets variable {highest}, but the formula has only {formula.variables}"
    values = np.isin(formula.used, true).astype(np.int8) - np.isin(formula.used, false)
    if _pysat_accepts(formula.dense, values, NEVER):
        return None
    return _first_violation(formula, values)


def first_fault(formula: Formula, models: Sequence[Iterable[int]]) -> tuple[int, str] | None:
    """The number, from 1, and the fault of the first model that fails; None if all hold."""
    for number, model in enumerate(models, 1):
        if why := fault(formula, model):
            return number, why
    return None


def confirms(formula: Formula, true_variables: Array, deadline: Deadline = NEVER) -> bool:
    """Whether PySAT accepts the assignment that makes just these variables true."""
    values = np.where(np.isin(formula.used, true_variables), 1, -1)
    return _pysat_accepts(formula.dense, values, deadline)


def _pysat_accepts(formula: Formula, values: Array, deadline: Deadline) -> bool:
    """`values` has 1, -1 or 0 (not given) for each variable."""
    clauses = formula.clauses
    if not values.all():  # PySAT must not search for the values that the model left out
        if not values[np.abs(formula.exactly_one.literals) - 1].all():
            return False
        clauses = clauses.filter(values[np.abs(clauses.literals) - 1] != 0)
    units = Rows.from_table(((np.arange(len(values)) + 1) * values)[values != 0, None])
    with Solver(name=_SOLVER) as solver:
        # With the units first, satisfied clauses are dropped as they arrive and take no memory.
        rows = _until(deadline, units + clauses)
        load(solver, rows, _until(deadline, formula.exactly_one), formula.variables)
        return solver.solve() is True


def _until(deadline: Deadline, rows: Rows) -> Iterator[list[int]]:
    for number, row in enumerate(rows, 1):
        if number % 50_000 == 0:
            deadline.check()
        yield row


def _first_violation(formula: Formula, values: Array) -> str:
    def truth(rows: Rows) -> Array:
        return values[np.abs(rows.literals) - 1] * np.sign(rows.literals)

    clauses, constraints = formula.dense.clauses, formula.dense.exactly_one
    if len(failed := np.flatnonzero(clauses.count(truth(clauses) > 0) == 0)):
        return f"clause {failed[0] + 1} has no true literal"
    true = constraints.count(truth(constraints) > 0)
    if len(failed := np.flatnonzero(true != 1)):
        return f"constraint {failed[0] + 1} has {true[failed[0]]} true literals, not one"
    missing = np.intersect1d(formula.used[values == 0], np.abs(formula.exactly_one.literals))
    return f"variable {missing[0]} has no value"
