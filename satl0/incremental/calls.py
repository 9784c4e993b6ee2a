"""The course of a call: CDCL's first try, then the engines beside it, then the check."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from satl0.base.deadline import Deadline
from satl0.base.errors import OutOfTime
from satl0.base.status import REASONS, Stop
from satl0.checker.growing import GrowingCheck
from satl0.formula.growing import GrowingFormula, Row
from satl0.incremental.cdcl import Cdcl
from satl0.incremental.long_search import long_search
from satl0.incremental.outcome import Outcome, unknown
from satl0.incremental.pace import Allowance, Pace

if TYPE_CHECKING:
    from satl0.formula.formula import Formula

# CDCL goes on alone for about as long as the engines need to load and to look at the formula.
_HEAD_START = 0.15  # seconds
_HEAD_START_AFTER_A_WIN = 0.01  # of the engines, which are then loaded and likely to win again
_CONSTRAINTS_SEEN_IN_A_SECOND = 300_000
_REFUTATIONS_KEPT = 100  # every call looks through them


class Calls:
    """All that lasts from one call to the next."""

    def __init__(self, name: str, seed: int) -> None:
        self.formula = GrowingFormula()
        self.cdcl = Cdcl(name, self.formula)
        self._check = GrowingCheck(self.formula)
        self._seed = seed
        self._allowance = Allowance()
        self._head_start = _HEAD_START
        self._frozen: tuple[tuple[int, int], Formula] | None = None
        # CDCL is told nothing that the engines found, or it would get their credit next time.
        self._refutations: list[Outcome] = []
        self._engines_model: Outcome | None = None

    @cached_property
    def propagator(self) -> Cdcl:
        """PySAT's `propagate` on CaDiCaL can report a conflict where there is none."""
        return Cdcl("minicard", self.formula) if self.cdcl.is_cadical else self.cdcl

    def decide(
        self, assumptions: Row, deadline: Deadline, is_interrupted: Callable[[], bool]
    ) -> Outcome:
        if self._refutations and (known := self._known_refutation(assumptions)):
            return known
        try:
            status = self.cdcl.first_try(assumptions)
            if status is None:
                return self._decide_hard(assumptions, deadline, is_interrupted)
            return self._from_cdcl(status, assumptions, deadline)
        except OutOfTime:
            return unknown(Stop.TIME_LIMIT, REASONS[Stop.TIME_LIMIT])

    def _known_refutation(self, assumptions: Row) -> Outcome | None:
        assumed = set(assumptions)
        return next((old for old in self._refutations if assumed.issuperset(old.literals)), None)

    def _from_cdcl(self, status: bool, assumptions: Row, deadline: Deadline) -> Outcome:
        if not status:
            return Outcome(False, self.cdcl.core() if assumptions else [])
        if self._check.confirms(model := self.cdcl.model(), assumptions, deadline):
            return Outcome(True, model)
        return unknown(Stop.FAILED_CHECK, "PySAT rejected cdcl's model")

    def _decide_hard(
        self, assumptions: Row, deadline: Deadline, is_interrupted: Callable[[], bool]
    ) -> Outcome:
        if (old := self._engines_model) and self._check.confirms(
            old.literals, assumptions, deadline
        ):
            return replace(old, story=(*old.story, "the model of an earlier call still holds"))
        with long_search(self.cdcl, assumptions) as search:
            pace = Pace(search, deadline, is_interrupted, self._allowance)
            pace.cdcl_alone(self._head_start + len(self.formula) / _CONSTRAINTS_SEEN_IN_A_SECOND)
            pace.wait_for_allowance()
            if not pace.is_over and (found := self._ask_engines(assumptions, pace)):
                return found
            pace.cdcl_alone(math.inf)
        if search.result is not None:
            return self._from_cdcl(search.result, assumptions, deadline)
        if is_interrupted():
            return unknown(Stop.INTERRUPT, REASONS[Stop.INTERRUPT])
        deadline.check()
        return unknown(Stop.GAVE_UP, "the budget ran out")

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
            self._refutations = [found, *self._refutations][:_REFUTATIONS_KEPT]
        return found
