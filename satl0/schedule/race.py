"""Let lanes of engines take turns until one has an answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from time import monotonic, sleep

from satl0.base.errors import OutOfTime
from satl0.base.status import Status, Stop
from satl0.engines.table import ENGINES, Engine
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding, gave_up
from satl0.proof.steps import Step
from satl0.runtime.deadline import Deadline
from satl0.schedule.features import Features
from satl0.schedule.task import WAITING, Search, Task

# When no lane has work, the race sleeps before its next look at other processes. Each look
# disturbs them, so the naps grow with the race's age.
_SHORTEST_NAP, _LONGEST_NAP, _NAP_FOR_A_SECOND = 0.001, 0.02, 0.01
_ROUNDING = 1e-9  # slices that add up to a budget must not fall just short of it


@dataclass(frozen=True)
class Lane:
    """Engines, or their names, that run one after another, each with the lemmas of those before.

    An engine that has already started on the same formula, in any lane, is passed over.

    Together they may do `budget` seconds of work. Then they stop, or go on for a `share` of the
    time. They start after `delay` seconds. Shares and delays go by the clock, so they are only for
    a race with CDCL, whose outcome depends on the clock anyway. The engines also sit out the
    race's first `waits` rounds, which pass at once if no other lane has work.

    A lane that `stands_in` ends once another runs the same engine with lemmas.

    If lemmas bring exactly-one constraints, the lanes that `branches` plans for the formula with
    them join the race. If an engine refutes without a proof, the `provers` get to look for one.
    """

    engines: tuple[str | Engine, ...]
    budget: float | None = None
    delay: float = 0.0
    waits: int = 0
    branches: Callable[[Features], Sequence["Lane"]] | None = None
    provers: tuple["Lane", ...] = ()
    share: float = 0.0
    stands_in: bool = False


@dataclass(frozen=True)
class _Board:
    """What the lanes of one race share. `joining` are lanes that haven't had a turn yet."""

    task: Task
    joining: list[tuple[Lane, "_Knowledge"]]
    started: set[tuple[Engine, Task]] = field(default_factory=set)

    def has_lemmas_for(self, engine: Engine) -> bool:
        return any(other is engine and task is not self.task for other, task in self.started)


def race(lanes: Sequence[Lane], task: Task) -> Finding:
    """The first SAT or UNSAT. Turns go by work, not by time, so a seed fixes the outcome."""
    lane, finding = _first_answer(lanes, task)
    if lane and lane.provers and finding.status == Status.UNSAT and finding.evidence is None:
        with suppress(OutOfTime):  # the answer is worth more than its proof
            if (proved := race(lane.provers, task)).status != Status.UNKNOWN:
                return proved
    return finding


def _first_answer(lanes: Sequence[Lane], task: Task) -> tuple[Lane | None, Finding]:
    failures, began = [], monotonic()
    board = _Board(task, [(lane, _Knowledge(task)) for lane in lanes])
    running: dict[Search, Lane] = {}
    with ExitStack() as stack:
        while running or board.joining:
            for lane, known in board.joining:
                running[stack.enter_context(closing(_run(lane, known, board)))] = lane
            board.joining.clear()
            all_waiting = True
            for search, lane in list(running.items()):
                task.deadline.check()
                try:
                    all_waiting &= next(search) is WAITING
                except StopIteration as end:
                    finding = end.value
                    if finding.status != Status.UNKNOWN:
                        return lane, finding
                    failures.append(finding)
                    del running[search]
                    if running and finding.stopped != Stop.GAVE_UP:
                        task.warn(f"{finding.reason}; the other engines go on")
            if all_waiting and running:
                nap = _NAP_FOR_A_SECOND * (monotonic() - began)
                sleep(min(max(nap, _SHORTEST_NAP), _LONGEST_NAP))
    return None, _all_failed(failures)


def credited(finding: Finding, engine: Engine) -> Finding:
    """The table says who found it and what that is worth, so that no engine can claim either."""
    if finding.status == Status.UNKNOWN:
        return finding
    return replace(finding, found_by=engine.name, exhaustive=engine.exhaustive)


def _run(lane: Lane, known: "_Knowledge", board: _Board) -> Search:
    task, started = board.task, board.started
    start = task.deadline.within(lane.delay)
    for _ in range(lane.waits):
        yield 0.0
    yield from _idle_until(start)
    failures, work = [], 0.0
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
                while lane.share or _has_budget(lane, work):
                    if lane.stands_in and board.has_lemmas_for(engine):
                        return Finding(Status.UNKNOWN, stopped=Stop.GAVE_UP)
                    turn_began = monotonic()
                    seconds = next(search)
                    rest = (monotonic() - turn_began) * (1 / lane.share - 1) if lane.share else 0.0
                    work += seconds or 0.0
                    (task.elsewhere.add if seconds is WAITING else task.elsewhere.discard)(search)
                    yield seconds
                    if not _has_budget(lane, work):
                        yield from _idle_until(task.deadline.within(rest))
                return gave_up("a short search found no model")
            except StopIteration as end:
                finding = end.value
            finally:
                task.elsewhere.discard(search)
        if finding.status != Status.UNKNOWN:
            return credited(known.supporting(finding) if own_task is not task else finding, engine)
        failures.append(finding)
        before, known = known, known.after(finding, engine)
        if lane.branches and known.equations > before.equations:
            board.joining.extend((branch, known) for branch in lane.branches(known.task.features))
    return _all_failed(failures)


def _has_budget(lane: Lane, work: float) -> bool:
    return lane.budget is None or work + _ROUNDING < lane.budget


def _idle_until(moment: Deadline) -> Iterator[None]:
    while not moment.passed:
        yield WAITING


@dataclass(frozen=True)
class _Knowledge:
    """A task whose formula holds a lane's lemmas, and how they were derived."""

    task: Task
    steps: tuple[Step, ...] = ()
    seen: tuple[str, ...] = ()

    @property
    def equations(self) -> int:
        return len(self.task.formula.exactly_one)

    def after(self, failure: Finding, engine: Engine) -> "_Knowledge":
        """With the lemmas of an engine that gave up. They are checked: an UNSAT may use them."""
        if (lemmas := failure.lemmas) is None:
            return self
        from satl0.checker.certificate import lemma_error  # most runs need no rules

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
