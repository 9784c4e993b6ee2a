"""A formula's exactly-one constraints as equations C x = d, after unit propagation.

This is the system (20) with z = 1 - y substituted, and with no gadget for the other clauses.
"""

from dataclasses import dataclass
from random import Random

import numpy as np

from satl0.algebra.equations import Equations
from satl0.base.arrays import Array
from satl0.formula.formula import Formula
from satl0.runtime.deadline import NEVER, Deadline
from satl0.structure.propagation import Propagation, forced_trail

_GREEDY_TRIES = 3  # random attempts at the clauses that a solution of the equations leaves open


@dataclass(frozen=True, eq=False)
class LinearPart:
    """Equation i is `formula.exactly_one[i]`, and unknown j is the variable `variables[j]`.

    `trail` is the propagation's, and `fixed` holds its literals.
    """

    formula: Formula
    equations: Equations
    variables: Array
    fixed: Array
    trail: list[tuple[int, int]]

    @property
    def refuted(self) -> bool:
        return bool(self.trail) and self.trail[-1][0] == 0

    def literals(self, x: Array) -> Array:
        return np.concatenate([self.fixed, np.where(x > 0, self.variables, -self.variables)])

    def complete(self, x: Array, rng: Random) -> Array | None:
        """The true variables of a model that agrees with the 0/1 vector x, if easily found."""
        known = self.literals(x)
        clauses, constraints = self.formula.clauses, self.formula.exactly_one
        if (constraints.count(np.isin(constraints.literals, known)) != 1).any():
            return None
        rest = clauses.select(clauses.count(np.isin(clauses.literals, known)) == 0)
        rest = rest.filter(~np.isin(-rest.literals, known))
        for _ in range(_GREEDY_TRIES if rest.widths.all() else 0):
            search = Propagation(Formula(rest), self.equations.deadline)
            if search.satisfy_greedily(rng):
                literals = np.concatenate([known, np.fromiter(search.true, int)])
                # The search is blind to the other kinds of constraint, and may have broken one.
                if self.formula.holds_for(true_variables := np.sort(literals[literals > 0])):
                    return true_variables
        return None


def linear_part(formula: Formula, deadline: Deadline = NEVER) -> LinearPart:
    trail = forced_trail(formula, deadline)
    fixed = np.array([literal for literal, _ in trail if literal], int)

    constraints = formula.exactly_one
    already_true = constraints.count(np.isin(constraints.literals, fixed))
    rows = constraints.filter(~np.isin(np.abs(constraints.literals), np.abs(fixed)))
    variables, columns = np.unique(np.abs(rows.literals), return_inverse=True)
    # A negated literal is 1 - x.
    d = 1 - already_true - rows.count(rows.literals < 0)
    signs = np.sign(rows.literals)
    equations = Equations.from_entries(
        rows.row_of_literal, columns, signs, d, len(variables), deadline
    )
    return LinearPart(formula, equations, variables, fixed, trail)
