"""One incremental PySAT solver in which constraints can be switched off.

Each optional constraint holds only while its selector, a variable of its own, is assumed true. So
PySAT's core of the assumptions names constraints, and what is learnt serves every later call.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

import numpy as np
from pysat.solvers import Solver

from satl0.base.arrays import Array
from satl0.checker.encode import encoded, fresh_variables, load
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.deadline import Deadline

_SOLVER = "minisat22"  # it can be interrupted, and is not the solver that confirms an UNSAT


class SelectorSolver:
    """For a formula whose variables are numbered densely. Constraints go by their numbers."""

    def __init__(self, formula: Formula, optional: Array, deadline: Deadline) -> None:
        self._variables = formula.variables
        self._selectors = np.arange(formula.constraints) + formula.variables + 1
        self._solver, self._thread = Solver(name=_SOLVER), ThreadPoolExecutor(1)
        fresh = fresh_variables(formula.variables + formula.constraints)
        for block in formula.blocks:
            kind, span = block.kind, formula.span(block.kind)
            fixed = block.select(~optional[span])
            load(self._solver, kind.name, fixed.rows, fixed.parameters.tolist(), fresh, deadline)

            free = block.select(optional[span])
            selectors = self._selectors[span][optional[span]].tolist()
            starts = free.rows.starts if kind is Kind.COLOURED else np.arange(len(free.rows) + 1)
            parameters = Rows(free.parameters, starts)
            switched = (
                [*clause, -selector]
                for row, own, selector in zip(free.rows, parameters, selectors, strict=True)
                for clause in encoded(kind.name, [row], own, fresh)
            )
            load(self._solver, Kind.CLAUSE.name, switched, (), fresh, deadline)

    def settle(self, constraints: Array, *, hold: bool) -> None:
        """Switch these on or off for good."""
        selectors = self._selectors[constraints, None]
        self._solver.append_formula((selectors if hold else -selectors).tolist())

    @contextmanager
    def solving(self, constraints: Array, literals: list[int]) -> Iterator[Future[bool | None]]:
        """Search in another thread, with these switched on, until the block is left."""
        # A clause may repeat a literal, and PySAT forbids that among assumptions.
        assumptions = self._selectors[constraints].tolist() + list(dict.fromkeys(literals))
        self._solver.clear_interrupt()
        try:
            yield self._thread.submit(self._solver.solve_limited, assumptions, True)
        finally:
            self._solver.interrupt()
            wait([self._thread.submit(bool)])  # its turn comes once the search has ended

    def true_variables(self) -> Array:
        model = np.array(self._solver.get_model()[: self._variables], int)
        return model[model > 0]

    def core(self) -> Array | None:
        """The constraints that the refutation needed. None if it needed a literal as well."""
        core = np.array(self._solver.get_core() or [], int)
        return core - self._variables - 1 if (core > self._variables).all() else None

    def close(self) -> None:
        self._thread.shutdown()
        self._solver.delete()
