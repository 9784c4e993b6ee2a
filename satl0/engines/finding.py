"""The one signature that all engines share."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np

from satl0.answer import Status
from satl0.arrays import Array
from satl0.formula.formula import Formula
from satl0.process.deadline import NEVER, Deadline


@dataclass(frozen=True, eq=False)
class Task:
    formula: Formula
    seed: int = 0
    deadline: Deadline = NEVER

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


@dataclass(frozen=True, eq=False)
class Finding:
    """An engine's claim, not yet checked. `true_variables` uses the formula's own numbers."""

    status: Status
    found_by: str | None = None
    true_variables: Array | None = None
    reason: str | None = None


def gave_up(reason: str) -> Finding:
    return Finding(Status.UNKNOWN, reason=reason)


# An engine yields after each slice of work, so that several can take turns, and returns its
# finding. It yields True when it is only waiting for another process.
Search = Generator[bool | None, None, Finding]
Engine = Callable[[Task], Search]
