"""Let engines take turns until one has an answer."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from time import sleep

from satl0.answer import Status
from satl0.engines.finding import Engine, Finding, Task, gave_up


def race(engines: Sequence[Engine], task: Task) -> Finding:
    """The first SAT or UNSAT. Turns go by work, not by time, so a seed fixes the outcome."""
    reasons = []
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
                    reasons.append(stop.value.reason)
                    running.remove(search)
            if idle and running:
                sleep(0.002)
    return gave_up("; ".join(reasons))
