"""A count under way: by rank, or else by the search or a list of models, with Ganak beside them.

A system of XORs is counted by its rank. A formula that `is_exact_cover` accepts is counted by the
search for covers, and any other by Ganak and by listing its models. `sharing.py` says when Ganak
runs. Whoever ends first has the count, and the models seen so far are the lower bound until then.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from time import monotonic

from satl0.base.errors import InputError, OutOfTime
from satl0.base.status import REASONS, Stop
from satl0.engines.table import ENGINES
from satl0.formula.count_comments import OTHER_PROJECTION
from satl0.runtime.deadline import NEVER, Deadline, Interruptible
from satl0.solving.counts import sharing
from satl0.solving.counts.ganak import Ganak
from satl0.solving.counts.rank import count_by_rank
from satl0.solving.counts.result import Count
from satl0.solving.listing.listers import is_exact_cover
from satl0.solving.request import Request

# If the search has seen no cover after so long, there may be very few, which other engines find
# sooner. So the count turns to listing the models.
_SECONDS_WITHOUT_A_COVER = 3.0
_FEW_COVERS = 100  # if that list grows longer, the count goes back to the search
_TOO_FEW = "Ganak's count was rejected: it is below the number of models that were found"


class _NoCoverYet(Exception):
    """Stops the search from within its report of progress."""


class Tally:
    """Another thread may ask for the count `so_far` at any moment."""

    def __init__(self, request: Request, multiplier: int = 1) -> None:
        self._own_turn = NEVER  # the end of the time in which a list may share the core
        until = Interruptible(request.deadline.at, self._is_left_to_ganak)
        self._request, self._multiplier = replace(request, deadline=until), multiplier
        self._ganak = Ganak(self._request)
        self._cores = request.task.cores
        self._best = Count()  # over the variables in use

    @classmethod
    def as_the_file_asks(cls, request: Request) -> "Tally":
        """With the file's multiplier, which belongs to the file's own projection and no other."""
        source, projection = request.source, request.projection
        terms = source.count_terms
        terms.require_countable()
        if terms.multiplier == 1 or projection is None:
            return cls(request, terms.multiplier)
        own = range(1, source.variables + 1) if source.shown is None else source.shown
        if len(own) != len(projection) or sorted(own) != projection.tolist():
            raise InputError(f"{OTHER_PROJECTION}; leave out --project, or delete that line")
        return cls(request, terms.multiplier)

    def finish(self) -> Count:
        try:
            self._count()
        except OutOfTime:
            return self.so_far(Stop.TIME_LIMIT)
        except MemoryError:
            return self.so_far(Stop.MEMORY_LIMIT)
        return self.so_far()

    def so_far(self, stopped: Stop | None = None) -> Count:
        request, best = self._request, self._best
        chosen = (
            request.formula.variables if request.projection is None else len(request.projection)
        )
        if stopped and not best.complete:
            best = replace(best, stopped=stopped, reason=REASONS[stopped])
        if not best.complete and (failure := self._ganak.failure):
            best = replace(best, reason="; ".join(filter(None, (best.reason, failure))))
        unused = chosen - len(request.distinct_on)
        return replace(
            best,
            count=best.count * self._multiplier << unused,  # each unused variable doubles it
            multiplier=self._multiplier,
            seconds=request.stopwatch.reading()["total"],
            projected=request.projection is not None,
        )

    def _is_left_to_ganak(self) -> bool:
        """Whether satl0's own counters should stop, although there is time left."""
        ganak = self._ganak
        return ganak.count is not None or (self._own_turn.passed and not ganak.failure)

    def _count(self) -> None:
        request = self._request
        if (models := count_by_rank(request.task, request.distinct_on)) is not None:
            self._best = Count(models, True, "rank")
            return
        if missing := ENGINES["search"].missing:
            request.warn(missing)
        if not is_exact_cover(request):
            self._beside_ganak(sharing.ALWAYS, self._by_listing_beside_ganak)
        elif tries := sharing.tries_on_a_cover(request.task):
            self._beside_ganak(tries, self._as_a_cover)
        else:
            self._as_a_cover()

    def _beside_ganak(self, tries: sharing.Tries, own_way: Callable[[], object]) -> None:
        """Whoever ends first has the count."""
        ganak = self._ganak
        with ganak.counting(tries):
            with suppress(OutOfTime):
                own_way()
            if not self._best.complete:
                ganak.wait()
        if self._best.complete:
            return
        if ganak.count is None:
            self._request.deadline.check()
            if self._own_turn.passed:  # Ganak failed after the list had left it the core
                self._by_listing()
        elif ganak.count >= self._best.count:
            self._best = Count(ganak.count, True, "ganak")
        else:
            self._best = replace(self._best, reason=_TOO_FEW, stopped=Stop.FAILED_CHECK)

    def _as_a_cover(self) -> None:
        if not (self._by_search(_SECONDS_WITHOUT_A_COVER) or self._by_listing(_FEW_COVERS)):
            self._by_search()

    def _by_listing_beside_ganak(self) -> None:
        """A list soon ends if there are few models or none, and otherwise gives a lower bound."""
        self._ganak.wait(sharing.head_start(self._request.deadline))
        self._request.deadline.check()
        self._by_listing(seconds=sharing.LIST_ON_ONE_CORE if self._cores == 1 else None)

    @property
    def _free_cores(self) -> int:
        return max(1, self._cores - self._ganak.holds_a_core)

    def _at_least(self, models: int, finder: str) -> None:
        if models > self._best.count:
            self._best = Count(models, found_by=finder)

    def _by_search(self, patience: float | None = None) -> bool:
        """False if it has seen no cover within so many seconds."""
        from satl0.cover.count import count_covers

        task, started = self._request.task, monotonic()

        def on_progress(covers: int) -> None:
            self._at_least(covers, "search")
            if patience and not covers and monotonic() > started + patience:
                raise _NoCoverYet

        assert task.cover is not None
        try:
            covers, complete = count_covers(
                task.cover.cover, task.deadline, self._free_cores, on_progress=on_progress
            )
        except _NoCoverYet:
            return False
        if not complete:
            self._at_least(covers, "search")
            raise OutOfTime
        self._best = Count(covers, True, "search")
        return True

    def _by_listing(self, most: int | None = None, seconds: float | None = None) -> bool:
        """False if there are more than the `most` models.

        So many `seconds` after the first model, the rest is left to Ganak. The search for that
        first model has no such limit, since Ganak must find one too, and is slower at that.
        """
        from satl0.solving.listing.batches import Listing
        from satl0.solving.searching import first_finding

        request, finders = self._request, Counter[str]()
        request.task.cores = self._free_cores
        first, listing = request.checked(first_finding(request, "solve")), Listing(request)
        self._own_turn = Deadline.after(seconds)
        with closing(listing.batches(first)) as batches:
            for models, finder in batches:
                finders[finder] += len(models)
                self._at_least(finders.total(), finders.most_common(1)[0][0])
                if most and finders.total() > most:
                    return False
        end = listing.ending(first)
        if end.complete:
            self._best = replace(
                self._best, complete=True, found_by=self._best.found_by or first.found_by
            )
        else:
            self._best = replace(self._best, reason=end.reason, stopped=end.stopped)
        return True
