"""The one signature that all engines share."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import cached_property

from numpy import random

from satl0.base.deadline import NEVER, Deadline
from satl0.checker.evidence import Finding
from satl0.formula.formula import Formula
from satl0.reduction.exactly_one import find_exactly_one
from satl0.reduction.linear import LinearPart, linear_part


@dataclass(frozen=True, eq=False)
class Task:
    """`warn` passes on what the user should hear at once, before the race has ended."""

    formula: Formula
    seed: int = 0
    deadline: Deadline = NEVER
    wants_drat: bool = False
    warn: Callable[[str], None] = lambda _: None

    @cached_property
    def structured(self) -> Formula:
        """The formula, with the exactly-one constraints that its clauses spell out."""
        return find_exactly_one(self.formula)

    @cached_property
    def linear(self) -> LinearPart:
        return linear_part(self.structured)

    def rng(self) -> random.Generator:
        """Each engine starts its own stream, so that taking turns doesn't disturb it."""
        return random.default_rng(self.seed)


# An engine yields after each slice of work, so that several can take turns, and returns its
# finding. It yields True when it is only waiting for another process.
Search = Generator[bool | None, None, Finding]
Engine = Callable[[Task], Search]
