"""The solver that writes the proofs of a `Solver`. It must repeat every refutation by another.

Minicard writes no proofs, and the engines' certificates are not DRAT. So this is one more CaDiCaL.
It holds plain clauses only, so its variables are the user's.
"""

from collections.abc import Iterator
from typing import NamedTuple

from satl0.cdcl.text_proof import TracingCadical
from satl0.formula.growing import GrowingFormula, Row
from satl0.incremental.call_end import CallEnd
from satl0.incremental.names import FINISHER
from satl0.incremental.stateful import CadicalCdcl
from satl0.runtime.turns import finish

_EMPTY_CLAUSE = "0"
# In a call with a budget, the prover gets as many conflicts as that budget, and at least so many,
# since what is easy for one solver can take another a few more.
_LEAST_BUDGET = 1000


class _Refutation(NamedTuple):
    core: Row
    length: int  # of its proof, in bytes
    has_sound_deletions: bool


class Prover(CadicalCdcl):
    solver: TracingCadical

    def __init__(self, formula: GrowingFormula) -> None:
        super().__init__(TracingCadical(FINISHER), formula)
        self._last: _Refutation | None = None
        self._loads = 0
        self._assumed: Row | None = None
        self._has_other_assumptions = False

    def _loading(
        self, variables: int, clauses: list[Row], at_most: list[tuple[Row, int]], xor: list[Row]
    ) -> Iterator[object]:
        self._loads += 1
        return super()._loading(variables, clauses, at_most, xor)

    def search(self, assumptions: Row, conflicts: int, end: CallEnd) -> bool | None:
        self._has_other_assumptions |= self._assumed not in (None, assumptions)
        self._assumed = assumptions
        status = super().search(assumptions, conflicts, end)
        if status is False:
            # New clauses and new assumptions make CaDiCaL take back clauses that it had deleted,
            # and its proof doesn't say so.
            is_sound = self._loads <= 1 and not self._has_other_assumptions
            self._last = _Refutation(self.core(), self.solver.proof_length(), is_sound)
        return status

    def decide(self, assumptions: Row, end: CallEnd, budget: int | None = None) -> bool | None:
        """False once the proof refutes the assumptions. None if so many conflicts were too few."""
        if self._last and set(assumptions).issuperset(self._last.core):
            return False
        self.catch_up(end)
        try:
            if budget is not None:
                self.set_budget("conflicts", max(budget, _LEAST_BUDGET))
            status = self.first_try(assumptions, end)
            return finish(self.long_search(assumptions, end), end) if status is None else status
        finally:
            self.limits.clear()

    def lines(self, is_assuming: bool) -> list[str]:
        """The proof up to the last refutation, which ends with the negation of its core.

        `is_assuming` adds the empty clause, which follows if the core is taken for granted.
        """
        if not self._last:
            return []
        core, length, has_sound_deletions = self._last
        lines = self.solver.proof_lines(length)
        if not has_sound_deletions:
            lines = [line for line in lines if line[0] != "d"]
        if _EMPTY_CLAUSE in lines:
            return lines[: lines.index(_EMPTY_CLAUSE) + 1]
        lines.append(" ".join([*(str(-literal) for literal in core), "0"]))
        return [*lines, _EMPTY_CLAUSE] if core and is_assuming else lines
