"""The CDCL solver that keeps its state from call to call, in this process."""

import weakref
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from time import monotonic

from satl0.cdcl.adapter import ENDLESS, MINICARD, CdclSolver, MiniSat
from satl0.cdcl.short_steps import ORDINARY_LITERALS, avoid_long_steps, fitting_conflicts
from satl0.formula.growing import Backlog, GrowingFormula, Numbering, Row
from satl0.incremental.call_end import CallEnd
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.turns import SLICE, Turns

# Nothing can stop a call's first try, so it ends within about a tenth of a second.
_FIRST_CONFLICTS = 2000
_FIRST_PROPAGATIONS = 1_000_000
_FIRST_CADICAL_CONFLICTS = 300  # fewer, since it has no limit on propagations
_LEAST_CONFLICTS_IN_A_TURN = 100  # with fewer, starting CaDiCaL again costs more than its search
_MOST_DECISIONS = 2**31 - 1  # that CaDiCaL takes as the budget of one turn
# Each turn is longer than the last by this factor. Short turns let the engines join early in a
# call, and long ones waste less of CaDiCaL's time on starting again.
_GROWTH_OF_A_TURN = 1.1
_LONGEST_TURN = 0.5  # seconds that Ctrl-C may have to wait for CaDiCaL
# Minicard reads a whole at-most row whenever one of its literals is set, which makes propagations
# slow on wide rows. If an average variable makes it read more literals than this, the budgets of
# the first try shrink in proportion.
_USUAL_READING = 200
# On a wider row, MiniSat's steps take quadratic time: tenths of a second, in which it can't stop.
_VERY_WIDE = 20_000


class Cdcl(ABC):
    """All literals that go in or come out are the user's.

    `limits` has the counts of "conflicts", "propagations" and "decisions" at which a search ends.
    """

    solver: CdclSolver | MiniSat

    def __init__(self, solver: CdclSolver | MiniSat, formula: GrowingFormula) -> None:
        self.solver = solver
        # At exit another thread may still be searching, so the solver is then left as it is.
        weakref.finalize(self, solver.close).atexit = False
        self.limits: dict[str, int] = {}
        self.literals = 0  # in the clauses that are loaded
        self.has_very_wide_rows = False
        # The literals that MiniSat reads in at-most rows and very wide clauses, if every variable
        # is set once. That is the sum of their squared widths.
        self._reading = 0
        self._numbering = Numbering()
        self._backlog = Backlog(formula)

    def catch_up(self, deadline: Deadline = NEVER) -> None:
        self._backlog.load(self._loading, deadline)

    def _loading(
        self, variables: int, clauses: list[Row], at_most: list[tuple[Row, int]], xor: list[Row]
    ) -> Iterator[object]:
        solver, numbering = self.solver, self._numbering
        is_wider = variables > numbering.variables
        numbering.grow(variables)
        if is_wider and isinstance(solver, MiniSat):
            # This only declares the variables. PySAT does that for any that a call mentions, and
            # the order of the decisions depends on it.
            solver.add_clause([numbering.highest, -numbering.highest])
        self.literals += (literals := sum(map(len, clauses)))
        if literals > _VERY_WIDE:
            self._reading += sum(width**2 for width in map(len, clauses) if width > _VERY_WIDE)
        yield from map(solver.add_clause, numbering.each_inward(clauses))
        bounded = (_without_opposites(numbering.inward(row), bound) for row, bound in at_most)
        if isinstance(solver, MiniSat) and solver.name == MINICARD:
            self._reading += sum(len(row) ** 2 for row, _ in at_most)
            self.has_very_wide_rows |= any(len(row) > _VERY_WIDE for row, _ in at_most)
            yield from (solver.add_at_most(row, bound) for row, bound in bounded)
        if (left_over := list(bounded)) or xor:
            yield from self._encoding(left_over, list(numbering.each_inward(xor)))

    def _encoding(self, at_most: list[tuple[Row, int]], xor: list[Row]) -> Iterator[object]:
        from satl0.formula.formula import Formula
        from satl0.reduction.cnf import to_cnf

        cnf = to_cnf(Formula(variables=self._numbering.highest, at_most=at_most, xor=xor))
        self._numbering.highest = cnf.variables  # its fresh variables are taken
        self.literals += cnf.size
        return map(self.solver.add_clause, cnf.clauses)

    @property
    def has_hidden_variables(self) -> bool:
        return self._numbering.highest > self._numbering.variables

    @abstractmethod
    def first_try(self, assumptions: Row, end: CallEnd) -> bool | None:
        """A search that is soon over. Like every search, it needs `catch_up` first."""

    @abstractmethod
    def long_search(self, assumptions: Row, end: CallEnd) -> Turns[bool | None]:
        """None if the `limits` ran out."""

    def set_budget(self, count: str, budget: int) -> None:
        """As in PySAT, a budget counts from now, and 0 or -1 lifts the other budget too."""
        if budget in (0, -1):
            self.limits.clear()
            return
        if count == "propagations":  # loading propagates too, and that is not the search's work
            self.catch_up()
        limit = self.solver.statistics()[count] + budget
        if limit < 0:  # which is how MiniSat writes "no limit"
            self.limits.pop(count, None)
        else:
            self.limits[count] = limit

    @property
    def is_spent(self) -> bool:
        return bool(self.limits) and self.budget_left <= 0

    @property
    def budget_left(self) -> int:
        """The least that is left of any of the `limits`."""
        return min(self._left().values())

    def _left(self) -> dict[str, int]:
        counts = self.solver.statistics()
        return {count: limit - counts[count] for count, limit in self.limits.items()}

    def model(self) -> Row:
        return self._numbering.model(self.solver.model())

    def core(self) -> Row:
        return self._numbering.outward(self.solver.core())

    def set_phases(self, literals: Row) -> None:
        self.catch_up()
        self.solver.set_phases(self._numbering.inward(literals))


class MiniSatCdcl(Cdcl):
    solver: MiniSat

    def __init__(self, name: str, formula: GrowingFormula, least_conflicts: int = 0) -> None:
        super().__init__(MiniSat(name), formula)
        self._least_conflicts = least_conflicts

    def first_try(self, assumptions: Row, end: CallEnd) -> bool | None:
        conflicts, propagations = _FIRST_CONFLICTS, _FIRST_PROPAGATIONS
        if self._reading > (usual := _USUAL_READING * self._numbering.highest):
            conflicts = max(1, conflicts * usual // self._reading)
            propagations = max(1, propagations * usual // self._reading)
        if self.limits and self._least_conflicts:
            inner = self._numbering.inward(assumptions)
            status = self.solver.solve(inner, min(self._least_conflicts, conflicts), propagations)
            if status is not None:
                return status
        return self.search(assumptions, conflicts, propagations)

    def long_search(self, assumptions: Row, end: CallEnd) -> Turns[bool | None]:
        return self.solver.in_background(lambda: self.search(assumptions, ENDLESS, ENDLESS))

    def search(self, assumptions: Row, conflicts: int, propagations: int) -> bool | None:
        """None if it was interrupted, or if one of these budgets or of the `limits` ran out."""
        if self.limits and not self.is_refuted():  # a refuted formula takes no search
            left = self._left()
            conflicts = min(conflicts, left.get("conflicts", conflicts))
            propagations = min(propagations, left.get("propagations", propagations))
            if min(conflicts, propagations) <= 0:
                return None
        return self.solver.solve(self._numbering.inward(assumptions), conflicts, propagations)

    def is_refuted(self) -> bool:
        """Whether loading or an earlier search has shown the formula itself to have no model."""
        return not self.solver.propagate([])[0]

    def propagate(self, assumptions: Row, phase_saving: int = 0) -> tuple[bool, Row]:
        self.catch_up()
        holds, implied = self.solver.propagate(self._numbering.inward(assumptions), phase_saving)
        return holds, self._numbering.outward(implied)


class CadicalCdcl(Cdcl):
    solver: CdclSolver

    def first_try(self, assumptions: Row, end: CallEnd) -> bool | None:
        conflicts = fitting_conflicts(_FIRST_CADICAL_CONFLICTS, self.literals)
        return self.search(assumptions, conflicts, end)

    def long_search(self, assumptions: Row, end: CallEnd) -> Turns[bool | None]:
        """CaDiCaL can't be interrupted, so it gets as many conflicts as should fit each turn."""
        conflicts = least = fitting_conflicts(_LEAST_CONFLICTS_IN_A_TURN, self.literals)
        seconds = SLICE
        while True:
            yield seconds
            started = monotonic()
            if (status := self.search(assumptions, conflicts, end)) is not None or self.is_spent:
                return status
            per_second = conflicts / max(monotonic() - started, 1e-6)
            seconds = min(_GROWTH_OF_A_TURN * seconds, _LONGEST_TURN, end.remaining)
            # One quick turn says little about the next, so the conflicts at most triple.
            conflicts = max(least, min(int(seconds * per_second), 3 * conflicts))

    def search(self, assumptions: Row, conflicts: int, end: CallEnd) -> bool | None:
        """None if this budget or the `limits` ran out."""
        decisions = None
        if self.limits:
            if self.is_spent:
                return None
            left = self._left()
            conflicts = min(conflicts, left.get("conflicts", conflicts))
            decisions = min(left["decisions"], _MOST_DECISIONS) if "decisions" in left else None
        if self.literals > ORDINARY_LITERALS:  # an easy call shouldn't pay for a look at the clock
            avoid_long_steps(self.solver, self.literals, end.safe_seconds)
        return self.solver.solve(self._numbering.inward(assumptions), conflicts, decisions)

    def set_budget(self, count: str, budget: int) -> None:
        """To CaDiCaL any negative budget means none, and the other budget stays."""
        if budget > 0:
            super().set_budget(count, budget)
        else:
            self.limits.pop(count, None)


def _without_opposites(row: Row, bound: int) -> tuple[Row, int]:
    """The same at-most constraint. Of a literal and its negation, exactly one is true."""
    if len(set(map(abs, row))) < len(set(row)):
        counts = Counter(row)
        unpaired = list((counts - Counter(-literal for literal in row)).elements())
        row, bound = unpaired, bound - (len(row) - len(unpaired)) // 2
    return row, max(bound, -1)
