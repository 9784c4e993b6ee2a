"""What an engine claims, and what it offers in support."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from satl0.base.arrays import Array
from satl0.base.status import Status, Stop
from satl0.checker.certificate import Certificate


@dataclass(frozen=True, eq=False)
class Model:
    """An assignment, as its true variables in the formula's own numbers."""

    true_variables: Array


@dataclass(frozen=True, eq=False)
class Drat:
    """A proof for an outside checker. `text()` yields whole lines, many at a time."""

    text: Callable[[], Iterator[bytes]]


Evidence = Model | Certificate | Drat | None


@dataclass(frozen=True, eq=False)
class Finding:
    """An engine's claim. Nobody may act on it before `verify` has seen it."""

    status: Status
    found_by: str | None = None
    evidence: Evidence = None
    reason: str | None = None
    stopped: Stop | None = None


def found_model(found_by: str, true_variables: Array) -> Finding:
    return Finding(Status.SAT, found_by, Model(true_variables))


def gave_up(reason: str, stopped: Stop = Stop.GAVE_UP) -> Finding:
    return Finding(Status.UNKNOWN, reason=reason, stopped=stopped)
