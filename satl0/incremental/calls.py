"""The course of a call: CDCL's first try, then the engines beside it, then the check."""

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from satl0.base.errors import OutOfTime
from satl0.base.status import REASONS, Stop
from satl0.cdcl.adapter import MINICARD, MINISAT_GH
from satl0.checker.growing import GrowingCheck
from satl0.formula.growing import GrowingFormula, Row
from satl0.incremental.call_end import CallEnd
from satl0.incremental.long_search import long_search
from satl0.incremental.names import FINISHER, stand_in_for
from satl0.incremental.outcome import Outcome, unknown
from satl0.incremental.pace import Allowance, Pace
from satl0.incremental.phases import closest_to_phases
from satl0.incremental.stateful import CadicalCdcl, Cdcl, MiniSatCdcl

if TYPE_CHECKING:
    from satl0.formula.formula import Formula

# CDCL goes on alone for about as long as the engines need to load and to look at the formula.
_HEAD_START = 0.15  # seconds
_HEAD_START_AFTER_A_WIN = 0.01  # of the engines, which are then loaded and likely to win again
_CONSTRAINTS_SEEN_IN_A_SECOND = 300_000
_REFUTATIONS_KEPT = 100  # every call looks through them
_BUDGET_RAN_OUT = unknown(Stop.GAVE_UP, "the budget ran out")


class Calls:
    """All that lasts from one call to the next."""

    def __init__(self, name: str, seed: int) -> None:
        self.formula = GrowingFormula()
        self._stand_in = stand_in = stand_in_for(name)
        self.cdcl: MiniSatCdcl | CadicalCdcl = (
            MiniSatCdcl(stand_in.solver, self.formula, stand_in.least_conflicts)
            if stand_in.solver in (MINICARD, MINISAT_GH)
            else CadicalCdcl(stand_in.solver, self.formula)
        )
        self._finisher: CadicalCdcl | None = None
        self._phases: dict[int, int] = {}  # the literal for each variable
        self._kept_phases: dict[int, int] = {}  # those that every model must follow where it can
        self._check = GrowingCheck(self.formula)
        self._seed = seed
        self._allowance = Allowance()
        self._head_start = _HEAD_START
        self._frozen: tuple[tuple[int, int], Formula] | None = None
        # CDCL is told nothing that the engines found, or it would get their credit next time.
        self._refutations: list[Outcome] = []
        self._engines_model: Outcome | None = None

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
        """Whether the formula is known to have no model. As in PySAT, CaDiCaL never tells."""
        if isinstance(self.cdcl, CadicalCdcl):
            return False
        return not self.propagate([], 0)[0]

    def set_phases(self, literals: Row, hard: bool) -> None:
        self.cdcl.set_phases(literals)
        phases = {abs(literal): literal for literal in literals}
        self._phases |= phases
        keeps_phases = self._stand_in.keeps_phases
        if keeps_phases == "always" or (keeps_phases == "if hard" and hard):
            self._kept_phases |= phases

    def statistics(self) -> dict[str, int]:
        counts = self.cdcl.solver.statistics()
        if self._finisher:
            more = self._finisher.solver.statistics()
            counts = {name: count + more[name] for name, count in counts.items()}
        return counts

    def decide(self, assumptions: Row, end: CallEnd) -> Outcome:
        try:
            outcome = self._search(assumptions, end)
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
            stop = Stop.INTERRUPT if end.is_interrupted() else Stop.TIME_LIMIT
            return unknown(stop, REASONS[stop])

    def _is_settled(self, outcome: Outcome) -> bool:
        """Whether a model is sure to follow the kept phases.

        MiniSat-GH follows them in every decision, but deciding on a hidden variable can force one
        of the user's against its phase.
        """
        return (
            outcome.found_by == "cdcl"
            and self._stand_in.solver == MINISAT_GH
            and not self.cdcl.has_hidden_variables
        )

    def _search(self, assumptions: Row, end: CallEnd) -> Outcome:
        if self._refutations and (known := self._known_refutation(assumptions)):
            return known
        cdcl = self.cdcl
        cdcl.catch_up(end)
        if self._kept_phases and self._stand_in.solver == MINICARD:  # each search overwrites them
            cdcl.set_phases(list(self._kept_phases.values()))
        if (status := cdcl.first_try(assumptions, end)) is not None:
            return self._from_cdcl(cdcl, status, assumptions, end)
        return _BUDGET_RAN_OUT if cdcl.is_spent else self._search_hard(assumptions, end)

    def _known_refutation(self, assumptions: Row) -> Outcome | None:
        assumed = set(assumptions)
        return next((old for old in self._refutations if assumed.issuperset(old.literals)), None)

    def _remember(self, refutation: Outcome) -> None:
        self._refutations = [refutation, *self._refutations][:_REFUTATIONS_KEPT]

    def _from_cdcl(self, cdcl: Cdcl, status: bool, assumptions: Row, end: CallEnd) -> Outcome:
        if not status:
            refutation = Outcome(False, cdcl.core() if assumptions else [])
            if cdcl is self._finisher:  # the solver that goes first has learnt nothing from it
                self._remember(refutation)
            return refutation
        if self._check.confirms(model := cdcl.model(), assumptions, end):
            return Outcome(True, model)
        return unknown(Stop.FAILED_CHECK, "PySAT rejected cdcl's model")

    def _search_hard(self, assumptions: Row, end: CallEnd) -> Outcome:
        if (old := self._engines_model) and self._check.confirms(old.literals, assumptions, end):
            return replace(old, story=(*old.story, "the model of an earlier call still holds"))
        cdcl = self._cdcl_for_a_hard_call(end)
        with long_search(cdcl, assumptions, end) as search:
            pace = Pace(search, end, self._allowance)
            pace.cdcl_alone(self._head_start + len(self.formula) / _CONSTRAINTS_SEEN_IN_A_SECOND)
            pace.wait_for_allowance()
            if not pace.is_over and (found := self._ask_engines(assumptions, pace)):
                return found
            pace.cdcl_alone(math.inf)
        if search.result is not None:
            return self._from_cdcl(cdcl, search.result, assumptions, end)
        end.check()
        return _BUDGET_RAN_OUT

    def _cdcl_for_a_hard_call(self, end: CallEnd) -> MiniSatCdcl | CadicalCdcl:
        needs_finisher = self._stand_in.has_finisher or self.cdcl.has_very_wide_rows
        if not needs_finisher or self.cdcl.limits:
            return self.cdcl
        self._finisher = self._finisher or CadicalCdcl(FINISHER, self.formula)
        self._finisher.catch_up(end)
        if self._phases:
            self._finisher.set_phases(list(self._phases.values()))
        return self._finisher

    def _ask_engines(self, assumptions: Row, pace: Pace) -> Outcome | None:
        from satl0.incremental.racing import race_engines

        size = len(self.formula), self.formula.variables
        if self._frozen is None or self._frozen[0] != size:
            self._frozen = size, self.formula.frozen()
        found = race_engines(self._frozen[1], assumptions, pace, self._seed)
        if found is None:
            pace.charge_engines()
            self._head_start = _HEAD_START
            return None
        self._allowance.refill()
        self._head_start = _HEAD_START_AFTER_A_WIN
        if found.status:
            self._engines_model = found
        else:
            self._remember(found)
        return found
