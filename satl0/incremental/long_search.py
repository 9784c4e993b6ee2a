"""A CDCL search that goes on while its caller watches the clock, Ctrl-C and the engines."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from satl0.cdcl.short_steps import fitting_conflicts
from satl0.formula.growing import Row
from satl0.incremental.call_end import CallEnd
from satl0.incremental.stateful import CadicalCdcl, MiniSatCdcl

_ENDLESS = 2**60  # conflicts or propagations
_LEAST_SLICE = 100  # conflicts; with fewer, starting again costs more than the search
_SLICE_GROWTH = 3  # at most, since one quick slice says little about the next


class Threaded:
    """MiniSat releases the GIL and can be interrupted, so it searches in one piece."""

    runs_by_itself = True
    longest_step = 0.02  # seconds between looks at `interrupt`

    def __init__(self, cdcl: MiniSatCdcl, assumptions: Row) -> None:
        self.result: bool | None = None
        self._cdcl, self._assumptions = cdcl, assumptions
        self._done = threading.Event()
        self._searching, self._is_stopped = threading.Lock(), False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._search, daemon=True)

    def _search(self) -> None:
        try:
            with self._searching:
                if not self._is_stopped:  # Ctrl-C can stop the call while this thread still starts
                    self.result = self._cdcl.search(self._assumptions, _ENDLESS, _ENDLESS)
        except Exception as error:
            self._error = error
        finally:
            self._done.set()

    @property
    def has_ended(self) -> bool:
        return self._done.is_set()

    def start(self) -> None:
        self._thread.start()

    def advance(self, seconds: float) -> None:
        self._done.wait(seconds)

    def stop(self) -> None:
        self._is_stopped = True
        self._cdcl.solver.interrupt()
        while self._searching.locked():
            with suppress(KeyboardInterrupt):  # a solver that still searches must not be touched
                self._done.wait()
        self._cdcl.solver.clear_interrupt()
        if self._thread.is_alive():
            self._thread.join()
        if self._error:
            raise self._error


class Sliced:
    """CaDiCaL can't be interrupted, so it gets as many conflicts as should fit the time."""

    runs_by_itself = False
    longest_step = 0.5  # seconds that Ctrl-C may wait; each new start costs CaDiCaL something

    def __init__(self, cdcl: CadicalCdcl, assumptions: Row, end: CallEnd) -> None:
        self.result: bool | None = None
        self.has_ended = False
        self._cdcl, self._assumptions, self._end = cdcl, assumptions, end
        self._least_slice = fitting_conflicts(_LEAST_SLICE, cdcl.literals)
        self._conflicts, self._per_second = self._least_slice, 0.0

    def advance(self, seconds: float) -> None:
        fitting = min(int(seconds * self._per_second), _SLICE_GROWTH * self._conflicts)
        self._conflicts = max(self._least_slice, fitting)
        started = monotonic()
        self.result = self._cdcl.search(self._assumptions, self._conflicts, self._end)
        self._per_second = self._conflicts / max(monotonic() - started, 1e-6)
        self.has_ended = self.result is not None or self._cdcl.is_spent


LongSearch = Threaded | Sliced


@contextmanager
def long_search(
    cdcl: MiniSatCdcl | CadicalCdcl, assumptions: Row, end: CallEnd
) -> Iterator[LongSearch]:
    """However the block ends, the solver is at rest afterwards, with all that it has learnt."""
    if isinstance(cdcl, CadicalCdcl):
        yield Sliced(cdcl, assumptions, end)
        return
    search = Threaded(cdcl, assumptions)
    try:
        search.start()
        yield search
    finally:
        search.stop()
