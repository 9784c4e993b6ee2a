"""The CDCL solver that keeps its state from call to call, in this process."""

from itertools import islice

import pysolvers

from satl0.formula.growing import GrowingFormula, Numbering, Row
from satl0.incremental.names import solver_class

# Nothing can stop a call's first try, so it ends within about a tenth of a second.
_FIRST_CONFLICTS = 2000
_FIRST_PROPAGATIONS = 1_000_000
_FIRST_CADICAL_CONFLICTS = 300  # fewer, since it has no limit on propagations


class Cdcl:
    """All literals that go in or come out are the user's.

    `limits` has the counts of "conflicts" and "propagations" at which a search must end.
    """

    def __init__(self, name: str, formula: GrowingFormula) -> None:
        kind = solver_class(name)
        self.name = kind.__name__.lower()
        self.is_cadical = self.name.startswith("cadical")
        self.solver = kind()
        if self.name == "cadical300":
            self.solver.configure({"factor": 0})  # its own fresh variables would take the user's
        self.limits: dict[str, int] = {}
        self.is_contradicted = False  # by unit propagation, as the constraints were loaded
        self._formula = formula
        self._numbering = Numbering()
        self._clauses = self._at_most = self._xor = 0  # how many are loaded
        self._size = (0, 0)

    def catch_up(self) -> None:
        """Each count moves after its constraints are in, so Ctrl-C can't make it skip any."""
        formula, numbering = self._formula, self._numbering
        if (size := (len(formula), formula.variables)) == self._size:
            return
        numbering.grow(formula.variables)
        self._add(numbering.all_inward(formula.clauses[self._clauses :]))
        self._clauses = len(formula.clauses)
        at_most = [(numbering.inward(row), k) for row, k in formula.at_most[self._at_most :]]
        left_over = [(row, bound) for row, bound in at_most if not self._add_natively(row, bound)]
        if (xor := numbering.all_inward(formula.xor[self._xor :])) or left_over:
            self._add(self._encoded(left_over, xor))
        self._at_most, self._xor, self._size = len(formula.at_most), len(formula.xor), size

    def _add(self, clauses: list[Row]) -> None:
        add = self.solver.add_clause
        if not all([add(clause, False) for clause in clauses]):  # noqa: C419, each must be added
            self.is_contradicted = True

    def _add_natively(self, row: Row, bound: int) -> bool:
        has_opposites = len(set(map(abs, row))) < len(set(row))
        if self.is_cadical or has_opposites or not 0 <= bound < len(row):
            return False
        if not self.solver.add_atmost(row, bound, no_return=False):
            self.is_contradicted = True
        return True

    def _encoded(self, at_most: list[tuple[Row, int]], xor: list[Row]) -> list[Row]:
        from satl0.formula.formula import Formula
        from satl0.reduction.cnf import to_cnf

        highest = self._numbering.highest
        cnf = to_cnf(Formula(variables=highest, at_most=at_most, xor=xor))
        list(islice(self._numbering.fresh(), cnf.variables - highest))  # these are taken
        return list(cnf.clauses)

    def first_try(self, assumptions: Row) -> bool | None:
        self.catch_up()
        if self.is_cadical:
            return self.search(assumptions, _FIRST_CADICAL_CONFLICTS)
        return self.search(assumptions, _FIRST_CONFLICTS, _FIRST_PROPAGATIONS)

    def search(self, assumptions: Row, conflicts: int, propagations: int = 0) -> bool | None:
        """None if it was interrupted, or if one of these budgets or of the `limits` ran out."""
        solver, assumptions = self.solver, self._numbering.inward(assumptions)
        if self.limits:
            if self.is_spent:
                return None
            left = self._left()
            conflicts = min(conflicts, left.get("conflicts", conflicts))
            propagations = min(propagations, left.get("propagations", propagations))
        solver.conf_budget(conflicts)
        if not self.is_cadical:
            solver.prop_budget(propagations)
            return solver.solve_limited(assumptions, True)  # which leaves Ctrl-C to Python
        # PySAT's own method would answer Ctrl-C by jumping out of CaDiCaL, which ruins its state.
        takes_ctrl_c = 0
        solve = getattr(pysolvers, f"{self.name}_solve_lim")
        result = solve(solver.cadical, assumptions, takes_ctrl_c)
        solver.status, solver.prev_assumps = result > 0 if result else None, assumptions
        return solver.status

    def limit(self, count: str, budget: int) -> None:
        if budget > 0:
            self.limits[count] = self.solver.accum_stats()[count] + budget
        else:
            self.limits.pop(count, None)

    @property
    def is_spent(self) -> bool:
        return any(left <= 0 for left in self._left().values())

    def _left(self) -> dict[str, int]:
        counts = self.solver.accum_stats()
        return {count: limit - counts[count] for count, limit in self.limits.items()}

    def model(self) -> Row:
        return self._numbering.model(self.solver.get_model())

    def core(self) -> Row:
        return self._numbering.outward(self.solver.get_core() or [])

    def set_phases(self, literals: Row) -> None:
        self.catch_up()
        self.solver.set_phases(self._numbering.inward(literals))

    def propagate(self, assumptions: Row, phase_saving: int) -> tuple[bool, Row]:
        self.catch_up()
        holds, implied = self.solver.propagate(self._numbering.inward(assumptions), phase_saving)
        return holds, self._numbering.outward(implied)
