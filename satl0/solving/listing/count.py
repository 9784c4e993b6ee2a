"""`satl0.count`: how many models a formula has."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from time import monotonic

from satl0.base.errors import InputError, OutOfTime
from satl0.base.status import REASONS, Status, Stop
from satl0.engines.table import ENGINES
from satl0.formula.count_comments import OTHER_PROJECTION
from satl0.formula.formula import Formula, FormulaLike, as_formula
from satl0.runtime.deadline import Deadline, require_seconds
from satl0.solving.listing.batches import Listing
from satl0.solving.listing.listers import is_exact_cover
from satl0.solving.options import Options
from satl0.solving.request import Request
from satl0.solving.searching import first_finding

# A search that has seen no cover by then may never, where other engines find the few there are.
_SECONDS_WITHOUT_A_COVER = 3.0
_FEW_COVERS = 100  # beyond them, the search has evidently found its way and is quicker


@dataclass(frozen=True, repr=False)
class Count:
    """Nobody checks a count. Unless it is `complete`, it is a lower bound, and `reason` says why.

    `found_by` is the engine that accounted for most of it. `multiplier` is the factor that the
    formula's file asked for, which `count` includes.
    """

    count: int = 0
    complete: bool = False
    found_by: str | None = None
    seconds: float = 0.0
    projected: bool = False
    reason: str | None = None
    stopped: Stop | None = None
    multiplier: int = 1

    @property
    def status(self) -> Status:
        if self.count:
            return Status.SAT
        return Status.UNSAT if self.complete else Status.UNKNOWN

    @property
    def digits(self) -> str:
        """The count in decimal, however long."""
        return in_digits(self.count)

    def __repr__(self) -> str:
        return f"Count(count={self.digits}, complete={self.complete}, found_by={self.found_by!r})"


def count(
    formula: FormulaLike,
    *,
    project: Iterable[int] | str | None = None,
    assume: Iterable[int] = (),
    time: float | None = None,
    jobs: int | None = None,
) -> Count:
    """The number of models, or of those that differ on the variables of `project`.

    By default it follows the projection and the multiplier of the formula's file, if it has them.
    """
    if isinstance(formula, Iterator) and hasattr(formula, "complete"):
        raise InputError("these are models or covers, not clauses: call their own .count()")
    deadline = Deadline.after(require_seconds(time))
    formula = as_formula(formula)
    options = count_options(formula, project, assume, time, jobs)
    return Tally.as_the_file_asks(Request(formula, options, deadline)).finish()


def count_options(
    formula: Formula,
    project: Iterable[int] | str | None,
    assume: Iterable[int],
    time: float | None,
    jobs: int | None,
) -> Options:
    if project is None:
        formula.count_terms.require_clear_projection()
        project = formula.shown
    return listing_options(project, assume, time, jobs)


def listing_options(
    project: Iterable[int] | str | None, assume: Iterable[int], time: float | None, jobs: int | None
) -> Options:
    """Those under which a count goes through the models."""
    return Options(
        models="all", project=project, assume=assume, time=time, jobs=jobs, no_confirm=True
    )


class _NoCoverYet(Exception):
    """Stops the search from within its report of progress."""


class Tally:
    """A count under way. Another thread may ask for the count `so_far` at any moment."""

    def __init__(self, request: Request, multiplier: int = 1) -> None:
        self._request, self._multiplier = request, multiplier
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
        unused = chosen - len(request.distinct_on)
        return replace(
            best,
            count=best.count * self._multiplier << unused,  # each unused variable doubles it
            multiplier=self._multiplier,
            seconds=request.stopwatch.reading()["total"],
            projected=request.projection is not None,
        )

    def _count(self) -> None:
        if missing := ENGINES["search"].missing:
            self._request.warn(missing)
        if not is_exact_cover(self._request):
            self._by_listing()
        elif not (self._by_search(_SECONDS_WITHOUT_A_COVER) or self._by_listing(_FEW_COVERS)):
            self._by_search()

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
                task.cover.cover, task.deadline, task.cores, on_progress=on_progress
            )
        except _NoCoverYet:
            return False
        if not complete:
            self._at_least(covers, "search")
            raise OutOfTime
        self._best = Count(covers, True, "search")
        return True

    def _by_listing(self, most: int | None = None) -> bool:
        """False if there are more models than that."""
        request, finders = self._request, Counter[str]()
        first, listing = request.checked(first_finding(request, "solve")), Listing(request)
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


def in_digits(number: int) -> str:
    """Python's `str` takes quadratic time, and refuses an integer of over 4,300 digits.

    A huge count is a small one times a power of two, which `decimal` works out quickly.
    """
    doublings = max(0, (number & -number).bit_length() - 1)
    exactly = Context(prec=MAX_PREC, Emax=MAX_EMAX)
    return str(exactly.multiply(Decimal(number >> doublings), exactly.power(2, doublings)))
