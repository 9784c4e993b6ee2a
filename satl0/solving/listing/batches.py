"""More models than one, as a stream of checked batches.

An engine's lister yields them all in one go. While the list is short and the lister is stuck, the
other engines race for the next model, on the formula without those already found.

That no other model exists is an UNSAT of that formula. A short list keeps its models, so that a
second solver can confirm this. A long list keeps none, and ends as complete but unconfirmed.
"""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import OutOfTime
from satl0.base.status import Status
from satl0.checker.model import LoadedFormula
from satl0.checker.verify import Verdict, verify, verify_each
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.finding import Finding, Lister, gave_up
from satl0.runtime.loading import load
from satl0.runtime.turns import Turns, finish
from satl0.schedule.engine import Engine
from satl0.schedule.head_start import HeadStart
from satl0.schedule.race import credited, race
from satl0.schedule.task import Task
from satl0.solving.answer import Answer, Batch, TrueVariables
from satl0.solving.listing.listers import cdcl_lister, lister_for
from satl0.solving.request import Request

Batches = Generator[Batch, None, Answer]  # returns the first answer, with how the list ended

_LITERALS_IN_A_BATCH = 1 << 17  # some milliseconds of checking or printing
_LONGEST_SHORT_LIST = 500  # models; a second solver would rarely confirm a longer list in time
_LITERALS_IN_A_SHORT_LIST = 5_000_000  # a few seconds of loading
# After the number of models that was asked for, to learn whether there are any more.
_LEAST_SECONDS_TO_LOOK_FURTHER = 2.0
# Less than an UNSAT gets, since the user already has the models and only waits.
_LEAST_SECONDS_TO_CONFIRM = 1.0
_TIMES_THE_SEARCH_TO_CONFIRM = 3
# With multiplicities, CDCL takes over the list if races find so many models before the search finds
# one. Fewer might be luck, on a puzzle that suits the search.
_RACES_BEFORE_A_CHANGE = 3
_MOST_UNUSED = 64  # variables in no constraint that are varied; no list could get through more


def list_models(request: Request, first: Answer) -> Batches:
    """As many models as were asked for, from the `first` answer's on.

    The list is complete once no further model exists, which after that number gets a short look.
    """
    asked = request.options.models
    room = None if asked == "all" else int(asked or 1)
    listing, unused, size = Listing(request), _unused(request), _batch_size(request.formula)
    try:
        with closing(listing.batches(first)) as batches:
            for models, finder in batches:
                variants = _with_unused(models, unused)
                while piece := list(islice(variants, size)):
                    if room is not None and len(piece) > room:
                        if room:
                            yield piece[:room], finder
                        return first
                    yield piece, finder
                    if room is not None and not (room := room - len(piece)):
                        listing.only_look_further()
                    request.deadline.check()
    except OutOfTime:
        if room == 0:
            return first
        raise
    return listing.ending(first)


class Listing:
    """The models that differ on the request's `distinct_on`. Unused variables stay as they come."""

    def __init__(self, request: Request) -> None:
        self._request, self._deadline = request, request.deadline
        self._distinct_on = frozenset(request.distinct_on.tolist())
        self._engine = lister_for(request)
        self._found: list[TrueVariables] | None = []  # None once the list is long
        self._raced: set[frozenset[int]] = set()  # the lister will come across these too
        self._head_start = HeadStart()
        self._end: Finding | Verdict = gave_up("the list has not ended")

    def batches(self, first: Answer) -> Generator[Batch, None, None]:
        if first.true_variables is None:
            self._end = Verdict(first.status, checked_by=first.checked_by)
            return
        yield self._won_in_a_race(first)
        request = self._request
        with ExitStack() as stack:
            lister = stack.enter_context(closing(self._start_lister()))
            loaded = None
            while True:
                with request.stopwatch.timing("solve"):
                    found = self._next(lister)
                if isinstance(found, Rows):
                    with request.stopwatch.timing("check"):
                        loaded = loaded or stack.enter_context(
                            LoadedFormula(request.formula, self._deadline)
                        )
                    if not (yield from self._checked(found, loaded)):
                        return
                elif found.status != Status.SAT:
                    self._end = found
                    return
                elif (answer := request.checked(found)).status == Status.SAT:
                    yield self._won_in_a_race(answer)
                    has_listed = loaded is not None
                    if not has_listed and (other := self._better_lister()):
                        lister.close()
                        self._engine, self._head_start = other, HeadStart()
                        lister = stack.enter_context(closing(self._start_lister()))
                else:
                    self._end = Verdict(answer.status, reason=answer.reason, stopped=answer.stopped)
                    return

    def only_look_further(self) -> None:
        patience = max(_LEAST_SECONDS_TO_LOOK_FURTHER, self._request.stopwatch.searching)
        self._deadline = self._deadline.within(patience)

    def ending(self, first: Answer) -> Answer:
        """Once the batches have run out: the first answer, with whether the list is complete."""
        if first.true_variables is None:
            complete = first.status == Status.UNSAT
            return replace(first, complete=complete, complete_checked_by=first.checked_by)
        end = self._end if isinstance(self._end, Verdict) else self._verified(self._end)
        complete = end.status == Status.UNSAT
        return replace(
            first,
            complete=complete,
            complete_checked_by=end.checked_by,
            reason=end.reason,
            stopped=None if complete else end.stopped,
        )

    def _verified(self, end: Finding) -> Verdict:
        request = self._request
        if end.status == Status.UNSAT and self._found is None:
            # A long list has not kept its models, so no formula without them can be built. Only an
            # exhaustive lister ends such a list, and its claim is taken unconfirmed.
            verdict = verify(request.formula, end, request.deadline, confirm=False)
            if verdict.status != Status.UNSAT:
                return verdict
            return verdict._replace(reason="unconfirmed: too many models for a second solver")
        searching = request.stopwatch.searching
        patience = _LEAST_SECONDS_TO_CONFIRM + _TIMES_THE_SEARCH_TO_CONFIRM * searching
        with request.stopwatch.timing("check"):
            return verify(
                self._without_the_found(),
                end,
                request.deadline.within(patience),
                search_seconds=searching,
                confirm=not request.options.no_confirm,
            )

    def _better_lister(self) -> Engine | None:
        """CDCL, if it should take over from a search that has found nothing yet.

        With multiplicities, one bad early choice can keep the search from any cover for long.
        """
        request = self._request
        if (
            len(self._raced) < _RACES_BEFORE_A_CHANGE
            or not request.task.features.has_multiplicities
        ):
            return None
        cdcl = cdcl_lister(request.options)
        return None if cdcl is self._engine else cdcl

    def _start_lister(self) -> Lister:
        if self._engine is None:
            return gave_up("no engine lists these models")
        end = yield from load(str(self._engine.lister))(
            self._request.task, self._request.distinct_on
        )
        return credited(end, self._engine)

    def _next(self, lister: Lister) -> Rows | Finding:
        """The lister's next models, or else its end or the finding of a race."""
        request, options = self._request, self._request.options
        if self._engine is None:
            return race(self._next_task(), request.engines)
        batch = _next_batch(lister)
        if self._found is None or options.method:
            return finish(batch, self._deadline)
        others = [engine for engine in request.engines if engine is not self._engine]
        found = self._head_start.run(
            batch,
            request.formula.size,
            self._deadline,
            lambda: race(self._next_task(), others, batch),
        )
        if isinstance(found, Finding):
            self._head_start.engines_won()
        return found

    def _next_task(self) -> Task:
        """The question whether there is another model."""
        task = self._request.task
        return replace(
            task,
            formula=self._without_the_found(),
            seed=task.seed + len(self._raced),
            deadline=self._deadline,
            wants_drat=False,
        )

    def _without_the_found(self) -> Formula:
        variables = self._request.distinct_on
        clauses = np.tile(variables, (len(self._found or ()), 1))
        for clause, true in zip(clauses, self._found or (), strict=True):
            clause[np.isin(variables, true)] *= -1
        return self._request.formula.with_blocks(Block(Kind.CLAUSE, Rows.from_table(clauses)))

    def _won_in_a_race(self, answer: Answer) -> Batch:
        assert answer.true_variables is not None and self._found is not None
        self._raced.add(self._distinct_on.intersection(answer.true_variables))
        self._found.append(answer.true_variables)
        return [answer.true_variables], str(answer.found_by)

    def _checked(self, rows: Rows, loaded: LoadedFormula) -> Generator[Batch, None, bool]:
        """The lister's models that are new. False if one fails its check."""
        assert self._engine is not None
        finder, size = self._engine.name, _batch_size(loaded.formula)
        for first in range(0, len(rows), size):
            self._deadline.check()
            starts = rows.starts[first : first + size + 1]
            piece = Rows(rows.literals[starts[0] : starts[-1]], starts - starts[0])
            with self._request.stopwatch.timing("check"):
                models, rejection = verify_each(loaded, piece, finder)
            if models := self._new_among(models):
                yield models, finder
            if rejection:
                self._end = rejection
                return False
        return True

    def _new_among(self, models: list[TrueVariables]) -> list[TrueVariables]:
        models = [m for m in models if self._distinct_on.intersection(m) not in self._raced]
        if self._found is not None:
            self._found += models
            literals = len(self._found) * len(self._distinct_on)
            if len(self._found) > _LONGEST_SHORT_LIST or literals > _LITERALS_IN_A_SHORT_LIST:
                self._found = None
        return models


def _next_batch(lister: Lister) -> Turns[Rows | Finding]:
    """The lister's work up to its next models, or its end. Closing this leaves the lister open."""
    try:
        while not isinstance(step := next(lister), Rows):
            yield step
    except StopIteration as end:
        return end.value
    return step


def _batch_size(formula: Formula) -> int:
    return max(1, _LITERALS_IN_A_BATCH // max(1, formula.variables))


def _unused(request: Request) -> list[int]:
    """The variables that tell models apart although they occur nowhere, or enough of them."""
    formula = request.formula
    chosen: Array | None = request.projection
    if chosen is None:
        chosen = np.arange(1, min(formula.variables, len(formula.used) + _MOST_UNUSED) + 1)
    return np.setdiff1d(chosen, formula.used)[:_MOST_UNUSED].tolist()


def _with_unused(models: list[TrueVariables], unused: list[int]) -> Iterator[TrueVariables]:
    """Each model under each choice of the unused variables."""
    for true in models:
        yield true
        for choice in range(1, 1 << len(unused)):
            flipped = {variable for bit, variable in enumerate(unused) if choice >> bit & 1}
            yield tuple(sorted(flipped.symmetric_difference(true)))
