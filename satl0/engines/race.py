"""Let lanes of engines take turns until one has an answer."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from time import sleep

from satl0.base.status import Status, Stop
from satl0.checker.certificate import Certificate, lemma_error
from satl0.checker.evidence import Finding, gave_up
from satl0.checker.facts import Step
from satl0.engines.table import ENGINES, Engine
from satl0.engines.task import WAITING, Search, Task

_NAP = 0.002  # seconds between looks at another process, when no lane has work
_ROUNDING = 1e-9  # slices that add up to a budget must not fall just short of it

_Started = set[tuple[Engine, Task]]


@dataclass(frozen=True)
class Lane:
    """Engines, or their names, that run one after another, each with the lemmas of those before.

    An engine that has already started on the same formula, in any lane, is passed over.

    Together they may do `budget` seconds of work. They start after `delay` seconds by the clock,
    which is only for a race with CDCL, whose outcome depends on the clock anyway.
    """

    engines: tuple[str | Engine, ...]
    budget: float | None = None
    delay: float = 0.0


def race(lanes: Sequence[Lane], task: Task) -> Finding:
    """The first SAT or UNSAT. Turns go by work, not by time, so a seed fixes the outcome."""
    failures = []
    started: _Started = set()
    with ExitStack() as stack:
        running = [stack.enter_context(closing(_run(lane, task, started))) for lane in lanes]
        while running:
            all_waiting = True
            for search in list(running):
                task.deadline.check()
                try:
                    all_waiting &= next(search) is WAITING
                except StopIteration as end:
                    finding = end.value
                    if finding.status != Status.UNKNOWN:
                        return finding
                    failures.append(finding)
                    running.remove(search)
                    if running and finding.stopped != Stop.GAVE_UP:
                        task.warn(f"{finding.reason}; the other engines go on")
            if all_waiting and running:
                sleep(_NAP)
    return _all_failed(failures)


def credited(finding: Finding, engine: Engine) -> Finding:
    """The table says who found it and what that is worth, so that no engine can claim either."""
    if finding.status == Status.UNKNOWN:
        return finding
    return replace(finding, found_by=engine.name, exhaustive=engine.exhaustive)


def _run(lane: Lane, task: Task, started: _Started) -> Search:
    start = task.deadline.within(lane.delay)
    while not start.passed:
        yield WAITING
    failures, work, known = [], 0.0, _Knowledge(task)
    for entry in lane.engines:
        engine = ENGINES[entry] if isinstance(entry, str) else entry
        # A DRAT proof must start from the formula as it was read.
        own_task = task if engine.proof == "drat" and task.wants_drat else known.task
        if (engine, own_task) in started:
            continue
        started.add((engine, own_task))
        if engine.missing:
            failures.append(gave_up(engine.missing))
            continue
        with closing(engine.start(own_task)) as search:
            try:
                while lane.budget is None or work + _ROUNDING < lane.budget:
                    seconds = next(search)
                    work += seconds or 0.0
                    yield seconds
                return gave_up("a short search found no model")
            except StopIteration as end:
                finding = end.value
        if finding.status != Status.UNKNOWN:
            return credited(known.supporting(finding) if own_task is not task else finding, engine)
        failures.append(finding)
        known = known.after(finding, engine)
    return _all_failed(failures)


@dataclass(frozen=True)
class _Knowledge:
    """A task whose formula holds a lane's lemmas, and how they were derived."""

    task: Task
    steps: tuple[Step, ...] = ()
    seen: tuple[str, ...] = ()

    def after(self, failure: Finding, engine: Engine) -> "_Knowledge":
        """With the lemmas of an engine that gave up. They are checked: an UNSAT may use them."""
        if (lemmas := failure.lemmas) is None:
            return self
        if error := lemma_error(self.task.formula, lemmas.steps, lemmas.blocks):
            self.task.warn(f"{engine.name}'s lemmas were rejected: {error}")
            return self
        task = replace(self.task, formula=self.task.formula.with_blocks(*lemmas.blocks))
        return _Knowledge(task, (*self.steps, *lemmas.steps), self.seen + failure.seen)

    def supporting(self, finding: Finding) -> Finding:
        evidence = finding.evidence
        if isinstance(evidence, Certificate):
            evidence = Certificate([*self.steps, *evidence.steps])
        return replace(finding, evidence=evidence, seen=self.seen + finding.seen)


def _all_failed(failures: Sequence[Finding]) -> Finding:
    """A crash says more about the run than that the other engines had no luck."""
    accidents = (f.stopped for f in failures if f.stopped and f.stopped != Stop.GAVE_UP)
    return gave_up(
        "; ".join(dict.fromkeys(f.reason for f in failures if f.reason)),
        next(accidents, Stop.GAVE_UP),
    )
