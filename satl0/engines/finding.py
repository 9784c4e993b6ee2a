"""The one signature that all engines share."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import cached_property

from numpy import random

from satl0.answer import Status
from satl0.arrays import Array
from satl0.checker.certificate import Certificate
from satl0.formula.formula import Formula
from satl0.process.deadline import NEVER, Deadline
from satl0.reduction.exactly_one import find_exactly_one
from satl0.reduction.linear import LinearPart, linear_part


@dataclass(frozen=True, eq=False)
class Task:
    formula: Formula
    seed: int = 0
    deadline: Deadline = NEVER
    wants_proof: bool = False

    @cached_property
    def structured(self) -> Formula:
        """The formula, with the exactly-one constraints that its clauses spell out."""
        return find_exactly_one(self.formula)

    @cached_property
    def linear(self) -> LinearPart:
        return linear_part(self.structured)

    def rng(self) -> random.Generator:
        return random.default_rng(self.seed)


@dataclass(frozen=True, eq=False)
class Finding:
    """An engine's claim, not yet checked. `true_variables` uses the formula's own numbers."""

    status: Status
    found_by: str | None = None
    true_variables: Array | None = None
    reason: str | None = None
    certificate: Certificate | None = None
    drat: bytes | None = None


def as_integer(seed: int | random.Generator) -> int:
    """Each engine starts its own stream from a task's seed, so that turns don't disturb it."""
    return int(seed.integers(2**62)) if isinstance(seed, random.Generator) else seed


def gave_up(reason: str) -> Finding:
    return Finding(Status.UNKNOWN, reason=reason)


# An engine yields after each slice of work, so that several can take turns, and returns its
# finding. It yields True when it is only waiting for another process.
Search = Generator[bool | None, None, Finding]
Engine = Callable[[Task], Search]
