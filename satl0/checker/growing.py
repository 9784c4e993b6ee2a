"""Have one PySAT solver confirm the models of a formula that grows between them."""

from collections.abc import Iterator
from itertools import chain

from pysat.solvers import Minisat22

from satl0.checker.encode import encoded
from satl0.formula.growing import Backlog, GrowingFormula, Numbering, Row
from satl0.runtime.deadline import Deadline


class GrowingCheck:
    """It loads what is new only when a model arrives, so calls that end in UNSAT pay nothing."""

    def __init__(self, formula: GrowingFormula) -> None:
        self._formula = formula
        self._solver = Minisat22()
        self._numbering = Numbering()
        self._backlog = Backlog(formula)

    def confirms(self, model: Row, assumptions: Row, deadline: Deadline) -> bool:
        """Whether `model`, a literal for each variable in order, meets formula and assumptions."""
        if len(model) != self._formula.variables:  # PySAT must not search for the missing values
            return False
        # They are not passed on: each would repeat a literal of the model, which PySAT forbids.
        for literal in assumptions:
            if model[abs(literal) - 1] != literal:
                return False
        self._backlog.load(self._loading, deadline)
        # No limit is set. Plain `solve` would take Ctrl-C away from Python.
        return self._solver.solve_limited(self._numbering.inward(model), True) is True

    def _loading(
        self, variables: int, clauses: list[Row], at_most: list[tuple[Row, int]], xor: list[Row]
    ) -> Iterator[object]:
        numbering = self._numbering
        numbering.grow(variables)
        fresh, rows = numbering.fresh(), (numbering.inward(row) for row, _ in at_most)
        every_clause = chain(
            encoded("CLAUSE", numbering.each_inward(clauses), (), fresh),
            encoded("AT_MOST", rows, (bound for _, bound in at_most), fresh),
            encoded("XOR", numbering.each_inward(xor), (), fresh),
        )
        return map(self._solver.add_clause, every_clause)
