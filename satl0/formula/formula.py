"""A conjunction of OR clauses and exactly-one constraints."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real

import numpy as np

from satl0.arrays import Array
from satl0.errors import InputError
from satl0.formula.limits import MAX_VARIABLES
from satl0.formula.rows import Rows, as_literals


@dataclass(frozen=True, init=False)
class Formula:
    """Literals are signed integers, as in DIMACS. In `exactly_one` every occurrence counts.

    `variables` is raised to the highest one in use, and to the `nv` of a PySAT CNF.
    `warnings` are the reader's.
    """

    clauses: Rows
    exactly_one: Rows
    variables: int
    warnings: tuple[str, ...] = field(compare=False)

    def __init__(
        self,
        clauses: Iterable[Iterable[int]] = (),
        exactly_one: Iterable[Iterable[int]] = (),
        variables: int = 0,
        warnings: tuple[str, ...] = (),
    ) -> None:
        counts = (variables, getattr(clauses, "nv", 0), getattr(exactly_one, "nv", 0))
        declared = max(map(_as_count, counts))
        object.__setattr__(self, "clauses", Rows.of(clauses))
        object.__setattr__(self, "exactly_one", Rows.of(exactly_one, "exactly_one"))
        object.__setattr__(self, "variables", max(declared, self._highest_variable()))
        object.__setattr__(self, "warnings", warnings)

    def with_clauses(self, extra: Iterable[Iterable[int]]) -> "Formula":
        added = Formula(extra, variables=self.variables)
        return Formula(self.clauses + added.clauses, self.exactly_one, added.variables)

    def assuming(self, literals: Iterable[int]) -> "Formula":
        """The formula with a unit clause for each literal."""
        if not (literals := as_literals(literals, "assume")):
            return self
        if (result := self.with_clauses([x] for x in literals)).variables > self.variables:
            cause = f"cannot assume variable {result.variables}"
            raise InputError(f"{cause}: the formula has only {self.variables}")
        return result

    @property
    def size(self) -> int:
        """The number of literals."""
        return len(self.clauses.literals) + len(self.exactly_one.literals)

    @cached_property
    def used(self) -> Array:
        """The variables that occur, in order."""
        variables = np.abs(np.concatenate([self.clauses.literals, self.exactly_one.literals]))
        if self.variables > 8 * self.size:
            return np.unique(variables)
        occurs = np.zeros(self.variables + 1, bool)
        occurs[variables] = True
        return np.flatnonzero(occurs).astype(np.int32)

    @property
    def dense(self) -> "Formula":
        """The same formula with variable `used[i]` renamed to i + 1."""
        return self if len(self.used) == self.variables else self._renamed

    @cached_property
    def _renamed(self) -> "Formula":
        def rename(rows: Rows) -> Rows:
            numbers = np.searchsorted(self.used, np.abs(rows.literals)).astype(np.int32) + 1
            return Rows(numbers * np.sign(rows.literals), rows.starts)

        return Formula(rename(self.clauses), rename(self.exactly_one))

    def _highest_variable(self) -> int:
        parts = (self.clauses.literals, self.exactly_one.literals)
        return max(max(int(part.max(initial=0)), -int(part.min(initial=0))) for part in parts)


def _as_count(variables: object) -> int:
    if isinstance(variables, bool) or not isinstance(variables, Real) or variables % 1:
        raise InputError(f"the number of variables must be an integer, not {variables!r}")
    if variables < 0 or not variables <= MAX_VARIABLES:
        raise InputError(f"the number of variables must lie in 0 to {MAX_VARIABLES:,}")
    return int(float(variables))


FormulaLike = Formula | Iterable[Iterable[int]]


def as_formula(source: FormulaLike) -> Formula:
    """A Formula from a Formula, a PySAT CNF or a list of OR clauses."""
    if isinstance(source, Formula):
        return source
    if isinstance(source, str) or hasattr(source, "__fspath__"):
        raise InputError("expected a formula, not a path: call satl0.read(path) first")
    return Formula(source)
