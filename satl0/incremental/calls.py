"""The course of a call: CDCL's first try, then the engines beside it, then check or proof.

Most calls are easy, so each starts with a short search by the CDCL solver that lasts from call to
call. If that doesn't decide it, the search goes on, and after its head start (see
`schedule.head_start`) the engines race it, on the formula with the assumptions as unit clauses.
CaDiCaL holds the GIL, so beside it the engines share its core.

A hard call without a budget may pass to a *finisher*, which is a CaDiCaL that is kept for such
calls. That happens under the names of solvers that are stronger than Minicard, their stand-in, and
when Minicard has an at-most row too wide for it to stop on time. With proofs, the CaDiCaL that
writes them takes the hard calls instead.
"""

from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from satl0.base.errors import OutOfTime
from satl0.base.status import REASONS, Stop
from satl0.cdcl.adapter import MINICARD, MINISAT_GH, CdclSolver
from satl0.checker.growing import GrowingCheck
from satl0.formula.growing import GrowingFormula, Row
from satl0.incremental.call_end import CallEnd
from satl0.incremental.call_result import CallResult, unknown
from satl0.incremental.names import FINISHER, stand_in_for
from satl0.incremental.options import for_cadical, require_harmless
from satl0.incremental.phases import closest_to_phases
from satl0.incremental.stateful import CadicalCdcl, Cdcl, MiniSatCdcl
from satl0.runtime.cores import available_cores
from satl0.runtime.turns import Turns
from satl0.schedule.head_start import HeadStart

if TYPE_CHECKING:
    from satl0.formula.formula import Formula
    from satl0.incremental.proving import Prover

# A refutation by an engine or a finisher is kept, and answers any later call whose assumptions
# include its core. Every call looks through them, so only the latest are kept.
_REFUTATIONS_KEPT = 100
_BUDGET_RAN_OUT = unknown(Stop.GAVE_UP, "the budget ran out")


class Calls:
    """All that lasts from one call to the next."""

    def __init__(self, name: str, seed: int, with_proof: bool = False) -> None:
        self.formula = GrowingFormula()
        self._stand_in = stand_in = stand_in_for(name)
        self.cdcl: MiniSatCdcl | CadicalCdcl = (
            MiniSatCdcl(stand_in.solver, self.formula, stand_in.least_conflicts)
            if stand_in.solver in (MINICARD, MINISAT_GH)
            else CadicalCdcl(CdclSolver(stand_in.solver), self.formula)
        )
        self._finisher: CadicalCdcl | None = None
        self.with_proof = with_proof
        self._prover: Prover | None = None
        self._eliminates = True  # whether CaDiCaL may eliminate variables
        self._phases: dict[int, int] = {}  # the literal for each variable
        self._kept_phases: dict[int, int] = {}  # those that every model must follow where it can
        self._check = GrowingCheck(self.formula)
        self._seed = seed
        self._head_start = HeadStart()
        self._frozen: tuple[tuple[int, int], Formula] | None = None
        # CDCL is told nothing that the engines found, or it would get their credit next time.
        self._refutations: list[CallResult] = []
        self._engines_model: CallResult | None = None

    @cached_property
    def _propagator(self) -> MiniSatCdcl:
        """PySAT's `propagate` on CaDiCaL can report a conflict where there is none."""
        if isinstance(self.cdcl, MiniSatCdcl):
            return self.cdcl
        return MiniSatCdcl(MINICARD, self.formula)

    def propagate(self, assumptions: Row, phase_saving: int) -> tuple[bool, Row]:
        if self._refutations and self._known_refutation([]):
            return False, []
        return self._propagator.propagate(assumptions, phase_saving)

    def is_refuted(self) -> bool:
        """Whether the formula is known to have no model. As in PySAT, never under CaDiCaL."""
        if isinstance(self.cdcl, CadicalCdcl):
            return False
        return not self.propagate([], 0)[0]

    def set_phases(self, literals: Row, hard: bool) -> None:
        self.cdcl.set_phases(literals)
        phases = {abs(literal): literal for literal in literals}
        self._phases |= phases
        keeps_phases = self._stand_in.keeps_phases
        if keeps_phases == "always" or (keeps_phases == "if hard" and hard) or not self._eliminates:
            self._kept_phases |= phases

    def configure(self, options: object) -> None:
        if self._stand_in.options == "refused":
            require_harmless(options)
        elif self._stand_in.options == "passed on" and isinstance(self.cdcl, CadicalCdcl):
            self.cdcl.solver.configure(**(checked := for_cadical(options)))
            if "elim" in checked:  # without it CaDiCaL follows the phases, and scripts rely on that
                self._eliminates = bool(checked["elim"])
                self._kept_phases = {} if self._eliminates else self._phases.copy()

    def statistics(self) -> dict[str, int]:
        counts = self.cdcl.solver.statistics()
        for other in filter(None, (self._finisher, self._prover)):
            more = other.solver.statistics()
            counts = {name: count + more[name] for name, count in counts.items()}
        return counts

    def decide(self, assumptions: Row, end: CallEnd) -> CallResult:
        is_proving = self.with_proof and self.formula.is_cnf
        budget = self.cdcl.budget_left if is_proving and self.cdcl.limits else None
        try:
            outcome = self._search(assumptions, end)
            if is_proving and outcome.status is False:
                return self.proved(outcome, end, budget)
            if self._kept_phases and outcome.status and not self._is_settled(outcome):
                self._propagator.catch_up(end)
                return closest_to_phases(
                    outcome,
                    assumptions,
                    list(self._kept_phases.values()),
                    search=lambda assumed: self._search(assumed, end),
                    propagate=self._propagator.propagate,
                    is_settled=self._is_settled,
                    deadline=end,
                )
            return outcome
        except OutOfTime:
            return unknown(end.stop, REASONS[end.stop])

    def proved(self, refutation: CallResult, end: CallEnd, budget: int | None = None) -> CallResult:
        """The refutation if the prover can prove it. If not, it is forgotten and UNKNOWN given."""
        others = [old for old in self._refutations if old is not refutation]
        known, self._refutations = self._refutations, others
        unproved = f"after {refutation.found_by}'s refutation, in the search for its DRAT proof"
        try:
            status = self._the_prover().decide(refutation.literals, end, budget)
        except OutOfTime:
            return unknown(end.stop, f"{REASONS[end.stop]} {unproved}")
        if status is None:
            return unknown(Stop.GAVE_UP, f"{_BUDGET_RAN_OUT.reason} {unproved}")
        if status:
            return unknown(Stop.FAILED_CHECK, f"CaDiCaL found a model {unproved}")
        self._refutations = known
        if refutation.found_by == "cdcl":
            return refutation
        return replace(refutation, story=(*refutation.story, "the DRAT proof comes from cdcl"))

    def proof(self, is_assuming: bool) -> list[str]:
        return self._prover.lines(is_assuming) if self._prover else []

    def _the_prover(self) -> "Prover":
        from satl0.incremental.proving import Prover

        self._prover = self._prover or Prover(self.formula)
        return self._prover

    def _is_settled(self, outcome: CallResult) -> bool:
        """Whether a model is sure to follow the kept phases.

        MiniSat-GH follows them in every decision, but deciding on a hidden variable can force one
        of the user's against its phase.
        """
        return (
            outcome.found_by == "cdcl"
            and self._stand_in.solver == MINISAT_GH
            and not self.cdcl.has_hidden_variables
        )

    def _search(self, assumptions: Row, end: CallEnd) -> CallResult:
        if self._refutations and (known := self._known_refutation(assumptions)):
            return known
        cdcl = self.cdcl
        cdcl.catch_up(end)
        if self._kept_phases and self._stand_in.solver == MINICARD:  # each search overwrites them
            cdcl.set_phases(list(self._kept_phases.values()))
        if (status := cdcl.first_try(assumptions, end)) is not None:
            return self._from_cdcl(cdcl, status, assumptions, end)
        return _BUDGET_RAN_OUT if cdcl.is_spent else self._search_hard(assumptions, end)

    def _known_refutation(self, assumptions: Row) -> CallResult | None:
        assumed = set(assumptions)
        return next((old for old in self._refutations if assumed.issuperset(old.literals)), None)

    def _remember(self, refutation: CallResult) -> None:
        self._refutations = [refutation, *self._refutations][:_REFUTATIONS_KEPT]

    def _from_cdcl(self, cdcl: Cdcl, status: bool, assumptions: Row, end: CallEnd) -> CallResult:
        if not status:
            refutation = CallResult(False, cdcl.core() if assumptions else [])
            if cdcl is not self.cdcl:  # the solver that goes first has learnt nothing from it
                self._remember(refutation)
            return refutation
        if self._check.confirms(model := cdcl.model(), assumptions, end):
            return CallResult(True, model)
        return unknown(Stop.FAILED_CHECK, "PySAT rejected cdcl's model")

    def _search_hard(self, assumptions: Row, end: CallEnd) -> CallResult:
        if (old := self._engines_model) and self._check.confirms(old.literals, assumptions, end):
            return replace(old, story=(*old.story, "the model of an earlier call still holds"))
        cdcl = self._cdcl_for_a_hard_call(end)
        with closing(cdcl.long_search(assumptions, end)) as search:
            ask_engines = partial(self._ask_engines, assumptions, cdcl, search, end)
            result = self._head_start.run(search, cdcl.literals, end, ask_engines)
        if result is None:
            return _BUDGET_RAN_OUT
        if not isinstance(result, CallResult):
            return self._from_cdcl(cdcl, result, assumptions, end)
        self._head_start.engines_won()
        if result.status:
            self._engines_model = result
        else:
            self._remember(result)
        return result

    def _cdcl_for_a_hard_call(self, end: CallEnd) -> MiniSatCdcl | CadicalCdcl:
        if self.cdcl.limits:
            return self.cdcl
        finisher: CadicalCdcl
        if self.with_proof and self.formula.is_cnf:  # so that no long search is made twice
            finisher = self._the_prover()
        elif self._stand_in.has_finisher or self.cdcl.has_very_wide_rows:
            finisher = self._finisher or CadicalCdcl(CdclSolver(FINISHER), self.formula)
            self._finisher = finisher
        else:
            return self.cdcl
        finisher.catch_up(end)
        if self._phases:
            finisher.set_phases(list(self._phases.values()))
        return finisher

    def _ask_engines(
        self, assumptions: Row, cdcl: Cdcl, search: Turns[bool | None], end: CallEnd
    ) -> CallResult | bool | None:
        from satl0.incremental.racing import race_engines

        size = len(self.formula), self.formula.variables
        if self._frozen is None or self._frozen[0] != size:
            self._frozen = size, self.formula.frozen()
        cores = 1 if isinstance(cdcl, CadicalCdcl) else available_cores()  # CaDiCaL holds the GIL
        return race_engines(self._frozen[1], assumptions, search, end, seed=self._seed, cores=cores)
