"""Ganak, the model counter for plain CNF. It can't be interrupted, so it runs in a child.

It gets any formula as clauses. It tells sub-problems apart by their hashes, so there is a very
small chance that a collision makes its count wrong. `tally.py` therefore rejects a count that is
below the number of models that satl0 has found itself.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.util import find_spec
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from satl0.base.errors import ChildFailed, OutOfTime
from satl0.runtime.deadline import NEVER, Deadline, Interruptible
from satl0.runtime.turns import finish, wait_for
from satl0.solving.counts import ganak_worker, sharing
from satl0.solving.request import Request

if TYPE_CHECKING:
    from concurrent.futures import Future
    from threading import Event

_NOT_INSTALLED = "Ganak (pyganak) is not installed"
_INSTEAD = "so satl0 counts by its search or by listing the models, and large counts may not finish"


@cache
def is_installed() -> bool:
    """It has wheels for only some systems."""
    return find_spec("pyganak") is not None


class Ganak:
    """It counts the request's models over the variables in use, beside the caller's own work.

    `count` is the result once there is one, and `failure` says why there will be none.
    """

    def __init__(self, request: Request) -> None:
        self.count: int | None = None
        self.failure: str | None = None
        self._request = request
        self._tries: sharing.Tries = ()
        self._work: Future[None] | None = None

    @property
    def holds_a_core(self) -> bool:
        return self._tries in (sharing.ALWAYS, sharing.SOON) and is_installed()

    @contextmanager
    def counting(self, tries: sharing.Tries) -> Iterator[None]:
        """Leaving the block ends its process."""
        from satl0.runtime.background import alongside

        self._tries = tries
        with alongside(partial(self._make_tries, monotonic())) as self._work:
            yield
        if not self._work.cancelled():
            self._work.result()

    def wait(self, seconds: float = math.inf) -> None:
        """Until it has counted, failed or met the time limit, but no longer than this."""
        assert self._work is not None
        wait_for((self._work,), NEVER, seconds)

    def _make_tries(self, started: float, cancelled: "Event") -> None:
        deadline = Interruptible(self._request.deadline.at, cancelled.is_set)
        for start, seconds in self._tries:
            cancelled.wait(min(started + start - monotonic(), deadline.remaining))
            if deadline.passed:
                return
            with suppress(OutOfTime):
                return self._try(deadline.within(seconds))

    def _try(self, deadline: Deadline) -> None:
        if not is_installed():
            return self._fail(_NOT_INSTALLED)
        try:
            self.count = self._in_a_child(deadline)
        except ChildFailed as failure:
            self._fail(f"Ganak's process {failure}")

    def _in_a_child(self, deadline: Deadline) -> int:
        from satl0.reduction.cnf import to_cnf
        from satl0.runtime.child import Child

        formula = self._request.formula
        cnf = to_cnf(formula.dense, deadline)
        # An encoding's own variables stay hidden, since a model may extend to them in many ways.
        shown = np.searchsorted(formula.used, self._request.distinct_on) + 1
        with Child(
            ganak_worker.count, cnf.clauses.packed(), cnf.variables, shown.tolist()
        ) as child:
            return finish(child.next_result(), deadline)

    def _fail(self, cause: str) -> None:
        self.failure = f"{cause}, {_INSTEAD}"
        self._request.warn(self.failure)
