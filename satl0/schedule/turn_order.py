"""Whose turn it is. This carries out the policy, and knows nothing of findings.

The engines take turns in one thread. Before each turn an engine announces how long the turn should
take, reckoned from its operations. The race's clock counts those seconds, and the turn that is due
first by the engine's promise comes next. So the order doesn't depend on the machine's speed.

Real time enters only through background calls, such as a linear program or a child process.
While CDCL or a rival is in the race, the others go on during such a call, and the winner can vary
from run to run. Otherwise, and in a `repeatable` race, all wait for the call, so the seed fixes the
winner and its finding. Two things can still change those: the limit in real seconds on counting's
linear program, and the rounding of the linear algebra library in `projection`.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import takewhile
from typing import Any

from satl0.runtime.turns import SLICE, Turns, Waiting, wait_for
from satl0.schedule import policy
from satl0.schedule.engine import Engine
from satl0.schedule.policy import Promise
from satl0.schedule.task import Task
from satl0.schedule.tasks import Tasks


def endings(
    tasks: Tasks, engines: Sequence[Engine], rival: Turns[Any] | None
) -> Generator[tuple[Engine | None, Any], None, None]:
    """Each search's engine and result as it ends. The rival has no engine, and is never closed."""
    task, contenders = tasks.written, []
    if rival is not None:
        contenders.append(_Contender(rival, task, is_general=True))
    with ExitStack() as stack:

        def enter(engine: Engine, promise: Promise) -> _Contender:
            own = tasks.for_engine(engine)
            search = stack.enter_context(closing(engine.start(own)))
            contenders.append(contender := _Contender(search, own, engine.general, engine, promise))
            if not promise.is_favourite:  # its first turn is to load, and to look at the formula
                contender.announce(SLICE + policy.LOOK * own.formula.size)
            return contender

        def decode(work: Turns[None], promise: Promise) -> Iterator[_Contender]:
            search = stack.enter_context(closing(work))
            contenders.append(decoder := _Contender(search, task, promise=promise))
            yield from takewhile(lambda _: decoder in contenders, _in_turn(contenders, task))
            for each in contenders:  # forget the work so far, since the engines start from 0
                each.work = each.turn

        def order() -> Iterator[_Contender]:
            task.deadline.check()
            yield from (enter(engine, policy.FAVOURITE) for engine in engines if engine.general)
            shares_a_core = bool(contenders) and task.cores == 1
            granted = Promise.on_a_shared_core if shares_a_core else lambda promise: promise
            others = [engine for engine in engines if not engine.general]
            if any(each.takes_bounds for each in others) and (work := tasks.look_for_bounds()):
                yield from decode(work, granted(policy.FAVOURITE))
            for engine in others:
                if promise := engine.promise(tasks.for_engine(engine).features):
                    enter(engine, granted(promise))
            yield from _in_turn(contenders, task)

        for contender in order():
            contender.task.free_cores = _cores_for(contender, contenders, task.cores)
            try:
                contender.announce(next(contender.search))
            except StopIteration as end:
                contenders.remove(contender)
                if contender.engine or contender.search is rival:
                    yield contender.engine, end.value


class _Contender:
    """An engine's search, a rival's search, or the search for bounds.

    CDCL and a rival are *general*: they run on any formula, and never wait for a free core.
    """

    def __init__(
        self,
        search: Turns[Any],
        task: Task,
        is_general: bool = False,
        engine: Engine | None = None,
        promise: Promise = policy.FAVOURITE,
    ) -> None:
        self.search, self.task, self.is_general = search, task, is_general
        self.engine, self.promise = engine, promise
        self.waiting: Waiting = ()
        self.turn = self.work = 0.0  # seconds: of its next turn, and of all up to the end of that

    def announce(self, turn: float | Waiting) -> None:
        self.waiting, self.turn = (turn, 0.0) if isinstance(turn, tuple) else ((), turn)
        self.work += self.turn

    @property
    def due(self) -> float:
        """When its next turn should end, by the race's clock."""
        return self.promise.time_for(self.work)

    @property
    def holds_a_core(self) -> bool:
        """Whether CDCL should leave it a core, as for a favourite in its lead.

        The search for bounds gets none: it is mostly over before a stopped solver could restart.
        """
        is_own_engine = self.engine is not None and not self.is_general
        return is_own_engine and self.promise.is_favourite and self.work <= self.promise.lead


def _cores_for(contender: _Contender, contenders: list[_Contender], cores: int) -> int:
    """A general engine leaves one to the favourites. The others get what it doesn't use."""
    if contender.is_general:
        return max(1, cores - any(each.holds_a_core for each in contenders))
    return max(1, cores - sum(len(each.waiting) for each in contenders if each.is_general))


def _in_turn(contenders: list[_Contender], task: Task) -> Iterator[_Contender]:
    """The turn that is due first comes next. It starts early only if a core is free for it."""
    clock = 0.0
    while contenders:
        task.deadline.check()
        yield from [each for each in contenders if each.waiting]  # to see if its call has ended
        calls = tuple(call for each in contenders for call in each.waiting)
        ready = [each for each in contenders if not each.waiting]
        # Where a seed fixes the winner, no engine may gain from another's waiting.
        if calls and (task.repeatable or not any(each.is_general for each in contenders)):
            ready = []
        if ready:
            first = min(ready, key=lambda each: each.due)
            early_by = first.due - first.turn - clock
            must_wait = early_by > 0 and len(calls) >= task.cores and not first.is_general
            if not (must_wait and wait_for(calls, task.deadline, early_by)):
                clock = max(clock, first.due)
                yield first
        elif calls:
            wait_for(calls, task.deadline)
