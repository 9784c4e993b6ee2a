"""How CDCL and the engines share the time of hard calls."""

import threading
from dataclasses import dataclass, field
from time import monotonic

from satl0.base.errors import OutOfTime
from satl0.incremental.call_end import CallEnd
from satl0.incremental.long_search import LongSearch
from satl0.runtime.deadline import Deadline

_FULL_ALLOWANCE = 2.0  # seconds; most formulas that the engines answer take them less
_DEEPEST_DEBT = -0.5  # so that one long failure keeps them from the next call for 2 s at most
_EARNED = 0.25  # seconds for the engines, by each second that CDCL has alone
_SHORTEST_TURN = 0.05  # seconds, for CDCL


class Allowance:
    """The seconds that the engines may still spend in vain. It lasts from call to call."""

    def __init__(self) -> None:
        self.seconds = _FULL_ALLOWANCE

    def add(self, seconds: float) -> None:
        self.seconds = min(max(self.seconds + seconds, _DEEPEST_DEBT), _FULL_ALLOWANCE)

    def refill(self) -> None:
        self.seconds = _FULL_ALLOWANCE


class Pace:
    """One hard call. It is over when CDCL ends, at the deadline, or on an interrupt."""

    def __init__(self, search: LongSearch, deadline: CallEnd, allowance: Allowance) -> None:
        self.search, self.deadline, self.allowance = search, deadline, allowance
        self._thread = threading.get_ident()
        self._engines_since = monotonic()
        self._owed = 0.0  # seconds, to CDCL

    @property
    def is_over(self) -> bool:
        return self.search.has_ended or self.deadline.passed

    def cdcl_alone(self, seconds: float) -> None:
        started, turn = monotonic(), self.deadline.within(seconds)
        while not (self.is_over or turn.passed):
            self.search.advance(min(turn.remaining, self.search.longest_step))
        self._engines_since = monotonic()
        self.allowance.add(_EARNED * (self._engines_since - started))

    def wait_for_allowance(self) -> None:
        if self.allowance.seconds < 0:
            self.cdcl_alone(-self.allowance.seconds / _EARNED)

    def charge_engines(self) -> float:
        """The seconds that they have had since the last charge."""
        since, self._engines_since = self._engines_since, monotonic()
        self.allowance.add(since - self._engines_since)
        return self._engines_since - since

    def between_turns(self, has_own_core: bool) -> None:
        """Where they share a core, CDCL gets half of it, and more once the allowance is spent."""
        if threading.get_ident() != self._thread:  # an engine's worker must not touch the solver
            return
        spent = self.charge_engines()
        if has_own_core:
            return
        if self.allowance.seconds < 0:
            self._owed += spent / _EARNED
        elif not self.search.runs_by_itself:
            self._owed += spent
        if self._owed >= _SHORTEST_TURN:
            self.cdcl_alone(self._owed)
            self._owed = 0.0


@dataclass(frozen=True, kw_only=True)
class PacedDeadline(Deadline):
    """The engines check their deadline between turns. This one lets CDCL have its turn then."""

    pace: Pace = field(compare=False)
    cdcl_has_own_core: bool

    @property
    def passed(self) -> bool:
        return self.pace.is_over

    def check(self) -> None:
        self.pace.between_turns(self.cdcl_has_own_core)
        if self.passed:
            raise OutOfTime
