"""Let engines take turns until one has an answer."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from time import sleep

from satl0.base.status import Status, Stop
from satl0.checker.evidence import Finding, gave_up
from satl0.engines.task import Engine, Search, Task


def race(engines: Sequence[Engine], task: Task) -> Finding:
    """The first SAT or UNSAT. Turns go by work, not by time, so a seed fixes the outcome."""
    failures: list[Finding] = []
    with ExitStack() as stack:
        running = [stack.enter_context(closing(engine(task))) for engine in engines]
        while running:
            idle = True
            for search in list(running):
                task.deadline.check()
                try:
                    idle &= bool(next(search))
                except StopIteration as stop:
                    if stop.value.status != Status.UNKNOWN:
                        return stop.value
                    failures.append(stop.value)
                    running.remove(search)
                    if running and stop.value.stopped != Stop.GAVE_UP:
                        task.warn(f"{stop.value.reason}; the other engines go on")
            if idle and running:
                sleep(0.002)
    return _all_failed(failures)


def _all_failed(failures: Sequence[Finding]) -> Finding:
    """A crash says more about the run than that the other engines had no luck."""
    accidents = (f.stopped for f in failures if f.stopped and f.stopped != Stop.GAVE_UP)
    return gave_up("; ".join(str(f.reason) for f in failures), next(accidents, Stop.GAVE_UP))


def one_after_another(first: Engine, second: Engine) -> Engine:
    def engine(task: Task) -> Search:
        earlier = yield from first(task)
        if earlier.status != Status.UNKNOWN:
            return earlier
        later = yield from second(task)
        if later.status != Status.UNKNOWN:
            return later
        return _all_failed([earlier, later])

    return engine


def after_waiting(inner: Engine, seconds: float) -> Engine:
    """Only for a race with CDCL, whose outcome depends on the clock anyway."""

    def engine(task: Task) -> Search:
        start = task.deadline.within(seconds)
        while not start.passed:
            yield True
        return (yield from inner(task))

    return engine


def for_at_most(inner: Engine, slices: int) -> Engine:
    def engine(task: Task) -> Search:
        with closing(inner(task)) as search:
            for _ in range(slices):
                try:
                    yield next(search)
                except StopIteration as stop:
                    return stop.value
        return gave_up("a short search found no model")

    return engine
