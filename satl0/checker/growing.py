"""Have one PySAT solver confirm the models of a formula that grows between them."""

from pysat.solvers import Minisat22

from satl0.base.deadline import Deadline
from satl0.checker.encode import load
from satl0.formula.growing import GrowingFormula, Numbering, Row

_CLAUSES_BETWEEN_CLOCK_CHECKS = 50_000  # about 50 ms of loading


class GrowingCheck:
    """It loads what is new only when a model arrives, so calls that end in UNSAT pay nothing."""

    def __init__(self, formula: GrowingFormula) -> None:
        self._formula = formula
        self._solver = Minisat22()
        self._numbering = Numbering()
        self._clauses = self._at_most = self._xor = 0  # how many are loaded
        self._size = (0, 0)

    def confirms(self, model: Row, assumptions: Row, deadline: Deadline) -> bool:
        """Whether `model`, a literal for each variable in order, meets formula and assumptions."""
        formula = self._formula
        if (size := (len(formula), formula.variables)) != self._size:
            self._catch_up(deadline)
            self._size = size
        if len(model) != formula.variables:  # PySAT must not search for values that are left out
            return False
        # No limit is set. Plain `solve` would take Ctrl-C away from Python.
        return self._solver.solve_limited(self._numbering.inward(model + assumptions), True) is True

    def _catch_up(self, deadline: Deadline) -> None:
        """Each count moves after its constraints are in, so Ctrl-C can't make it skip any."""
        formula, numbering, solver = self._formula, self._numbering, self._solver
        numbering.grow(formula.variables)
        fresh = numbering.fresh()
        while self._clauses < len(formula.clauses):
            deadline.check()
            batch = formula.clauses[self._clauses : self._clauses + _CLAUSES_BETWEEN_CLOCK_CHECKS]
            solver.append_formula(numbering.all_inward(batch))
            self._clauses += len(batch)
        for row, bound in formula.at_most[self._at_most :]:
            deadline.check()
            load(solver, "AT_MOST", [numbering.inward(row)], [bound], fresh)
            self._at_most += 1
        for row in formula.xor[self._xor :]:
            deadline.check()
            load(solver, "XOR", [numbering.inward(row)], (), fresh)
            self._xor += 1
