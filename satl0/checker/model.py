"""Have PySAT confirm a model, or many models of one formula."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np
from pysat.solvers import Solver

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.checker.encode import fresh_variables, load
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula, FormulaLike, as_formula
from satl0.formula.items import quoted
from satl0.formula.rows import Rows, as_literals
from satl0.runtime.deadline import NEVER, Deadline

_SOLVER = "minisat22"  # quick to load, and unrelated to the CDCL engine
_WIDEST_WHOLE_ROW = 8  # literals; a wider exactly-one or XOR row needs fresh variables
_SHORT_WIDTHS = (1, 2, 3)
CHECKER = f"pysat:{_SOLVER}"
_VIOLATIONS = {
    Kind.CLAUSE: "clause {number} has no true literal",
    Kind.EXACTLY_ONE: "constraint {number} has {true} true literals, not one",
    Kind.AT_MOST: "at-most constraint {number} has {true} true literals, more than {bound}",
    Kind.XOR: "XOR constraint {number} has {true} true literals, not an odd number",
    Kind.COLOURED: "coloured constraint {number} has {true} true literals, not of one colour",
}


def check(formula: FormulaLike, model: Iterable[int] | None) -> bool:
    """Whether the literals of `model` satisfy the formula, whatever the other variables are.

    PySAT decides. None is no model, and neither is a list with a literal and its negation. A model
    of a plain CNF may set no variable above the formula's. With other constraints it may, since a
    solver that was given an encoding reports the encoding's variables too.

    A dict, bools, a string or a bare integer raise InputError. So does a list with a 0, 1 or -1 for
    each variable, except that [1, -1] is taken for two literals that contradict each other.
    """
    if model is None:
        return False
    formula, literals = as_formula(formula), as_literals(model, "the model")
    is_contradiction = sorted(literals) == [-1, 1]
    if (
        len(literals) == formula.variables > 1
        and {*literals} <= {-1, 0, 1}
        and not is_contradiction
    ):
        raise InputError(
            "the model must hold literals, not a value for each variable: "
            "write 3 for true and -3 for false"
        )
    return model_error(formula, literals) is None


def model_error(formula: Formula, model: Iterable[int]) -> str | None:
    """Why the literals are no model of the formula, or None if PySAT confirms them.

    A model that is no collection of integers is an InputError.
    """
    integers = as_literals(model, "the model")
    try:
        literals = Rows.of([integers]).literals
    except InputError as error:
        return str(error)
    true, false = literals[literals > 0], -literals[literals < 0]
    if len(both := np.sort(true[np.isin(true, false)])):
        return f"variable {both[0]} is both true and false"
    highest = int(np.abs(literals).max(initial=0))
    # A solver that was given an encoding of the other kinds also reports that encoding's variables.
    if highest > formula.variables and formula.is_cnf:
        return f"it sets variable {highest}, but the formula has only {formula.variables}"
    values = np.isin(formula.used, true).astype(np.int8) - np.isin(formula.used, false)
    if _pysat_accepts(formula.dense, values, NEVER):
        return None
    return _first_violation(formula, values)


def first_model_error(formula: Formula, models: Sequence[Iterable[int]]) -> tuple[int, str] | None:
    """The number, from 1, and the error of the first model that fails; None if all hold."""
    for number, model in enumerate(models, 1):
        if why := model_error(formula, model):
            return number, why
    return None


def confirms(formula: Formula, true_variables: Array, deadline: Deadline = NEVER) -> bool:
    """Whether PySAT accepts the assignment that makes just these variables true."""
    values = np.where(np.isin(formula.used, true_variables), 1, -1)
    return _pysat_accepts(formula.dense, values, deadline)


class LoadedFormula:
    """Loading takes far longer than a check, so it is done once, and each model is assumed."""

    def __init__(self, formula: Formula, deadline: Deadline) -> None:
        self.formula = formula
        self._all_false = list(range(-1, -len(formula.used) - 1, -1))
        self._solver = Solver(name=_SOLVER)
        fresh = fresh_variables(len(formula.used))
        for block in formula.dense.blocks:
            _load(self._solver, block.kind, block.rows, block.parameters, fresh, deadline)

    def confirms_each(self, models: Rows) -> Iterator[bool]:
        """For each row, whether PySAT accepts the assignment that makes just those true."""
        used = self.formula.used
        if len(used) < self.formula.variables:
            models = models.filter(np.isin(models.literals, used))
            models = Rows(np.searchsorted(used, models.literals) + 1, models.starts)
        for true in models:
            assignment = self._all_false.copy()
            for variable in true:
                assignment[variable - 1] = variable
            # No limit is set. Plain `solve` would take Ctrl-C away from Python.
            yield self._solver.solve_limited(assignment, expect_interrupt=True) is True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()


def _pysat_accepts(formula: Formula, values: Array, deadline: Deadline) -> bool:
    """`values` has 1, -1 or 0 (not given) for each variable."""
    values = np.concatenate((values, [1]))
    true, is_partial = len(values), not values.all()  # one more variable, which is always true
    units = (np.arange(1, true + 1) * values)[values != 0]
    fresh = fresh_variables(true)
    with Solver(name=_SOLVER) as solver:
        # With the units first, satisfied clauses are dropped as they arrive and take no memory.
        solver.append_formula(deadline.watching(zip(units.data)))
        for block in formula.blocks:
            kind, rows, parameters = block.kind, block.rows, block.parameters
            if is_partial:  # PySAT must not choose the missing values, so each gets its worst
                given = values[np.abs(rows.literals) - 1] != 0
                if kind in (Kind.EXACTLY_ONE, Kind.XOR) and not given.all():
                    return False
                worst = -true if kind is Kind.CLAUSE else true
                rows = Rows(np.where(given, rows.literals, worst), rows.starts)
            if kind in (Kind.EXACTLY_ONE, Kind.XOR):
                rows = _shortened(rows, values)
            if kind is Kind.AT_MOST:
                kind, rows = Kind.CLAUSE, _enough_false_literals(rows, parameters, values)
            _load(solver, kind, rows, parameters, fresh, deadline)
        # No limit is set. Plain `solve` would take Ctrl-C away from Python.
        return solver.solve_limited(expect_interrupt=True) is True


def _load(
    solver: Solver, kind: Kind, rows: Rows, parameters: Array, fresh: Iterator[int], end: Deadline
) -> None:
    if kind is Kind.CLAUSE:  # most are short, and `zip` makes those from columns, with no lists
        for width in _SHORT_WIDTHS:
            columns = (column.data for column in rows.table(width).T)
            solver.append_formula(end.watching(zip(*columns, strict=True)))
        rows = rows.select(~np.isin(rows.widths, _SHORT_WIDTHS))
    load(solver, kind.name, rows, parameters.tolist(), fresh, end)


def _shortened(rows: Rows, values: Array) -> Rows:
    """Without the false literals of wide rows, which count for nothing and are slow to encode."""
    is_false = values[np.abs(rows.literals) - 1] * rows.literals < 0
    is_in_wide_row = np.repeat(rows.widths > _WIDEST_WHOLE_ROW, rows.widths)
    return rows.filter(~(is_false & is_in_wide_row))


def _enough_false_literals(rows: Rows, bounds: Array, values: Array) -> Rows:
    """Clauses that imply the at-most rows: in each row, all but `bound` literals are false.

    Any such choice of literals implies the row, so PySAT's verdict doesn't rest on this one. It
    takes the false literals first, and so needs no encoding that counts.
    """
    is_true = values[np.abs(rows.literals) - 1] * rows.literals > 0
    row = rows.row_of_literal
    false_first = rows.literals[np.argsort(2 * row + is_true, kind="stable")]
    is_chosen = np.arange(len(row)) < (rows.starts[1:] - bounds)[row]
    impossible = Rows.of([[]] if (bounds < 0).any() else [])
    return Rows.from_table(-false_first[is_chosen, None]) + impossible


def _first_violation(formula: Formula, values: Array) -> str:
    for block in formula.dense.blocks:
        literals = block.rows.literals
        truth = values[np.abs(literals) - 1] * np.sign(literals)
        true, missing = block.rows.count(truth > 0), block.rows.count(truth == 0)
        broken = ~block.holds(truth > 0)
        if block.kind is Kind.XOR:  # with a value missing, the parity says nothing
            broken &= missing == 0
        for row in np.flatnonzero(broken)[:1]:
            bound = block.bounds[row] if block.kind is Kind.AT_MOST else None
            if bound is not None and (cause := _at_an_item(formula, row)):
                return cause
            return _VIOLATIONS[block.kind].format(number=row + 1, true=true[row], bound=bound)
        undecided = ~block.holds(truth >= 0) | ((block.kind is Kind.XOR) & (missing > 0))
        if len(unset := literals[(truth == 0) & undecided[block.rows.row_of_literal]]):
            return f"variable {formula.used[np.abs(unset).min() - 1]} has no value"
    return "PySAT rejects it"


def _at_an_item(formula: Formula, row: int) -> str | None:
    """The violation of this at-most row in a cover's own terms, if the row is an item's."""
    if formula.names is None or row >= len(items := formula.names.items.get(Kind.AT_MOST, ())):
        return None
    literals, bound = formula.at_most[row]
    rule = formula.names.bound_in_words(items[row], [*literals], bound)
    return f"item {quoted(items[row])} must be covered {rule}"
