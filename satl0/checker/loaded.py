"""Have one PySAT solver confirm many models of the same formula."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from pysat.solvers import Solver

from satl0.checker.encode import fresh_variables, load
from satl0.checker.model import SOLVER
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.deadline import Deadline


class LoadedFormula:
    """Loading takes far longer than a check, so it is done once, and each model is assumed."""

    def __init__(self, formula: Formula, deadline: Deadline) -> None:
        self.formula = formula
        self._all_false = list(range(-1, -len(formula.used) - 1, -1))
        self._solver = Solver(name=SOLVER)
        fresh = fresh_variables(len(formula.used))
        for block in formula.dense.blocks:
            parameters = block.parameters.tolist()
            load(self._solver, block.kind.name, block.rows, parameters, fresh, deadline)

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
