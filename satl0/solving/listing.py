"""More models than one: block each that is found, and search again."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pkgutil import resolve_name

import numpy as np

from satl0.base.errors import OutOfTime
from satl0.base.status import REASONS, Status, Stop
from satl0.checker.evidence import Finding
from satl0.engines.plan import plan_for
from satl0.engines.race import credited, race
from satl0.engines.table import ENGINES, Engine
from satl0.engines.task import Task
from satl0.formula.formula import Formula
from satl0.solving.answer import Answer, Listed
from satl0.solving.request import Request

_EASY_FOR_CDCL = 500  # variables in exactly-one constraints
_LEAST_SECONDS_TO_LOOK_FURTHER = 2.0
_MOST_LITERALS = 2 * 10**8  # a few gigabytes, as Python integers
_OVERHEAD_IN_LITERALS = 20  # of each model
_SECONDS_TO_PRINT_A_LITERAL = 3e-7
_MOST_UNUSED = 64  # no list could ever count through more
_NO_ROOM = REASONS | {
    Stop.MEMORY_LIMIT: "a longer list would not fit in memory; narrow it down with --assume"
}


def list_models(request: Request, first: Answer, add: Callable[[Listed], None]) -> Answer:
    """Hand `add` each model, starting with the `first` answer's, and say how the list ended.

    It is complete once no further model exists, which after the number asked for gets a short look.
    """
    asked = request.options.models
    listing = _Listing(request, wanted=np.inf if asked == "all" else int(asked or 1))
    try:
        with closing(listing.answers(first)) as answers:
            while (answer := next(answers)).true_variables is not None:
                for model in _with_unused(answer.true_variables, request.formula):
                    if listing.is_full:
                        return first
                    if stopped := listing.no_room():
                        return replace(first, reason=_NO_ROOM[stopped], stopped=stopped)
                    add((model, str(answer.found_by)))
                    listing.listed += 1
                listing.block(answer.true_variables)
    except OutOfTime:
        if listing.is_full:
            return first
        raise
    complete = answer.status == Status.UNSAT
    return replace(first, complete=complete, reason=answer.reason, stopped=answer.stopped)


@dataclass
class _Listing:
    request: Request
    wanted: float
    listed: int = 0
    blocking: list[list[int]] = field(default_factory=list)

    @property
    def is_full(self) -> bool:
        return self.listed >= self.wanted

    def block(self, true_variables: tuple[int, ...]) -> None:
        used = self.request.formula.used
        self.blocking.append(np.where(np.isin(used, true_variables), -used, used).tolist())

    def no_room(self) -> Stop | None:
        """The list must fit in memory, and be printed within the time limit."""
        literals = self.listed * (self.request.formula.variables + _OVERHEAD_IN_LITERALS)
        if literals > _MOST_LITERALS:
            return Stop.MEMORY_LIMIT
        if literals and self.request.deadline.remaining <= literals * _SECONDS_TO_PRINT_A_LITERAL:
            return Stop.TIME_LIMIT
        return None

    def answers(self, first: Answer) -> Generator[Answer, None, None]:
        """Checked answers, each for the formula without the models that are then blocked."""
        yield first
        options, stopwatch = self.request.options, self.request.stopwatch
        if engine := self._lister():
            with closing(resolve_name(str(engine.lister))(self._next_task())) as findings:
                while not self.is_full:
                    with stopwatch.timing("solve"):
                        finding = credited(next(findings), engine)
                    yield self._checked(finding)
        while True:
            task = self._next_task()
            with stopwatch.timing("solve"):
                finding = race(plan_for(task, options.method, not options.no_cdcl), task)
            yield self._checked(finding)

    def _lister(self) -> Engine | None:
        """The engine that lists the models in one go, if a new race for each isn't better."""
        options, features = self.request.options, self.request.task.features
        hard = features.is_linear and features.unknowns > _EASY_FOR_CDCL
        engine = ENGINES.get(options.method or ("" if options.no_cdcl or hard else "cdcl"))
        return engine if engine and engine.lister else None

    def _next_task(self) -> Task:
        request = self.request
        patience = max(_LEAST_SECONDS_TO_LOOK_FURTHER, request.stopwatch.searching)
        deadline = request.deadline.within(patience) if self.is_full else request.deadline
        formula = request.formula.with_clauses(self.blocking)
        return Task(formula, request.task.seed + len(self.blocking), deadline, warn=request.warn)

    def _checked(self, finding: Finding) -> Answer:
        formula = self._next_task().formula if finding.status == Status.UNSAT else None
        return self.request.checked(finding, formula=formula)


def _with_unused(true: tuple[int, ...], formula: Formula) -> Iterator[tuple[int, ...]]:
    """The model under each choice of the declared variables that occur nowhere."""
    first = np.arange(1, min(formula.variables, len(formula.used) + _MOST_UNUSED) + 1)
    unused = np.setdiff1d(first, formula.used).tolist()
    for choice in count():
        if choice >> len(unused):
            return
        flipped = {variable for bit, variable in enumerate(unused) if choice >> bit & 1}
        yield tuple(sorted(flipped.symmetric_difference(true)))
