"""The sparse linear system (20) of a formula, and the way back."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Sparse, index_type
from satl0.formula.formula import Formula, FormulaLike, as_formula
from satl0.reduction.one_in_three import OneInThree, to_one_in_three
from satl0.runtime.deadline import NEVER, Deadline

_GADGET_STEPS = 3  # in the longest chain of definitions that a clause needs


@dataclass(frozen=True, eq=False)
class System:
    """A = [[C, D], [I, I]] and b = 1, for x = (y, z).

    y[j] stands for `variables[j]` of the 1-in-3 form and z[j] for its negation. Each constraint of
    that form is a *clause row* of C y + D z = 1, and each variable has an *identity row* of y + z =
    1. The formula is satisfiable exactly when Ax = b has a solution with `len(variables)` non-zeros
    (Lemma 5.1). A is a SciPy sparse array.
    """

    A: Sparse
    b: Array
    variables: Array
    formula: Formula
    reduction: OneInThree

    def describe(self) -> str:
        rows, columns = self.A.shape
        return f"system: {rows} x {columns}, from {columns // 2} variables in 1-in-3 form"

    def roles(self) -> Array:
        """A number for each variable's part in its gadget, so that decoys can imitate each part.

        It is 0 for a variable of the formula. For a fresh one it counts the steps back to such a
        variable, each to the last literal of a definition, up to `_GADGET_STEPS`.
        """
        source, definitions = self.reduction.source_variables, self.reduction.definitions
        last_literals = np.concatenate(([0], definitions.literals))[definitions.starts[1:]]
        defined_by = np.append(0, np.abs(last_literals) * (definitions.widths > 0))
        roles, at = np.zeros(len(self.variables), int), self.variables
        for _ in range(_GADGET_STEPS):
            roles += at > source
            at = defined_by[np.maximum(at - source, 0)]
        return roles

    def encode(self, true_variables: Array) -> Array:
        """The solution x that stands for a model of the formula."""
        y = np.isin(self.variables, self.reduction.extend(true_variables))
        return np.concatenate([y, ~y]).astype(np.int8)

    def decode(self, x: Array) -> Array | None:
        """The formula's true variables, if x rounds to a Boolean solution."""
        x = np.rint(x)
        if not (np.isin(x, (0, 1)).all() and np.array_equal(self.A @ x, self.b)):
            return None
        true = self.variables[x[: len(self.variables)] == 1]
        return true[true <= self.formula.variables]


def to_system(formula: FormulaLike) -> System:
    """Reduce a formula to 1-in-3-SAT, and that to its linear system."""
    return system_by(as_formula(formula), NEVER)


def system_by(formula: Formula, deadline: Deadline) -> System:
    """The same, or OutOfTime if that takes beyond the deadline."""
    reduction = to_one_in_three(formula, deadline)
    variables = reduction.formula.used
    rows, n = reduction.formula.dense.exactly_one, len(variables)
    deadline.check()
    columns = np.abs(rows.literals) - 1 + n * (rows.literals < 0)
    pairs = np.arange(2 * n).reshape(2, n).T.ravel()  # the identity rows: y[j] and z[j]
    starts = np.concatenate([rows.starts, len(columns) + 2 * np.arange(1, n + 1)])
    index = index_type(starts[-1])  # products inherit it
    places = np.concatenate([columns, pairs], dtype=index), starts.astype(index)
    A = sparse.csr_array((np.ones(starts[-1]), *places), shape=(len(rows) + n, 2 * n))
    A.sort_indices()
    return System(A, np.ones(A.shape[0]), variables, formula, reduction)
