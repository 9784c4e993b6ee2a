"""One incremental MiniSat in which constraints can be switched off.

Each constraint holds only while its selector, a variable of its own, is true. So the solver's core
of the assumed selectors names constraints, and what is learnt serves every later call.
"""

import numpy as np

from satl0.base.arrays import Array
from satl0.cdcl.adapter import MINISAT, MiniSat
from satl0.formula.formula import Formula
from satl0.reduction.switches import switched_clauses
from satl0.runtime.deadline import Deadline
from satl0.runtime.turns import Turns


class SelectorSolver:
    """For a formula whose variables are numbered densely. Constraints go by their numbers."""

    def __init__(self) -> None:
        # MiniSat can be interrupted, and is not the solver that will confirm the final core.
        self._solver = MiniSat(MINISAT)

    def load(self, formula: Formula, optional: Array, deadline: Deadline) -> None:
        self._variables = formula.variables
        self._selectors = np.arange(formula.constraints) + formula.variables + 1
        self.settle(~optional, hold=True)
        self._solver.add_clauses(deadline.watching(switched_clauses(formula, deadline)))

    def settle(self, constraints: Array, *, hold: bool) -> None:
        """Switch these on or off for good."""
        selectors = self._selectors[constraints, None]
        self._solver.add_clauses((selectors if hold else -selectors).tolist())

    def solve(self, constraints: Array, literals: list[int]) -> Turns[bool | None]:
        """Whether there is a model with these constraints switched on, and these literals true."""
        assumptions = self._selectors[constraints].tolist() + literals
        return self._solver.in_background(lambda: self._solver.solve(assumptions))

    def true_variables(self) -> Array:
        model = np.array(self._solver.model()[: self._variables], int)
        return model[model > 0]

    def core(self) -> Array | None:
        """The constraints that the refutation needed. None if it needed a literal as well."""
        core = np.array(self._solver.core(), int)
        return core - self._variables - 1 if (core > self._variables).all() else None

    def close(self) -> None:
        self._solver.close()
