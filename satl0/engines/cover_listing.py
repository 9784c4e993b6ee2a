"""The `search` engine as a lister, which leaves turns for other engines while it finds nothing."""

from contextlib import closing
from dataclasses import dataclass, field
from threading import Event
from time import sleep

from satl0.base.arrays import Array
from satl0.engines.search import cover_batches
from satl0.proof.finding import Lister, refuted
from satl0.runtime.background import in_background
from satl0.runtime.deadline import Deadline
from satl0.schedule.task import Task

_NAP = 0.0002  # seconds between looks at the search's thread; the first batches take no longer


@dataclass(frozen=True)
class _UntilCancelled(Deadline):
    """The caller of a lister watches the clock, and closes it."""

    cancelled: Event = field(default_factory=Event)

    @property
    def passed(self) -> bool:
        return self.cancelled.is_set()


def each_cover(task: Task, distinct_on: Array) -> Lister:
    """The variables outside `distinct_on` must follow from those in it."""
    assert task.cover is not None
    deadline = _UntilCancelled()
    batches = cover_batches(task.cover, deadline)
    while True:
        with closing(in_background(lambda: next(batches, None), deadline.cancelled.set)) as search:
            try:
                while True:
                    yield next(search)
                    sleep(_NAP)
            except StopIteration as end:
                batch = end.value
        if batch is None:
            return refuted(None)
        yield batch
