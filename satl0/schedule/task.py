"""The one signature that all engines share: from a Task to a Search."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from satl0.formula.formula import Formula
from satl0.proof.finding import Finding
from satl0.runtime.cores import available_cores
from satl0.runtime.deadline import NEVER, Deadline
from satl0.schedule.features import Features
from satl0.structure.exactly_one import find_exactly_one, without_implied_clauses

if TYPE_CHECKING:
    from satl0.cover.form import CoverForm
    from satl0.reduction.linear import LinearPart


@dataclass(frozen=True, eq=False)
class Task:
    """`warn` passes on what the user should hear at once, before the race has ended."""

    formula: Formula
    seed: int = 0
    deadline: Deadline = NEVER
    wants_drat: bool = False
    warn: Callable[[str], None] = lambda _: None
    cores: int = field(default_factory=available_cores)
    # The race lists here the searches that keep a core busy in a process or thread of their own.
    elsewhere: "set[Search]" = field(default_factory=set)

    @property
    def free_cores(self) -> int:
        """How many threads an engine may use in its turn."""
        return max(1, self.cores - len(self.elsewhere))

    @cached_property
    def structured(self) -> Formula:
        """The formula, with the exactly-one constraints that its clauses spell out, and without the
        clauses that stated ones imply. The same variables occur in it."""
        found = find_exactly_one(self.formula)
        has_both = self.formula.exactly_one and found.clauses
        return without_implied_clauses(found) if has_both else found

    @cached_property
    def cnf(self) -> Formula:
        from satl0.reduction.cnf import to_cnf

        return to_cnf(self.formula, self.deadline)

    @cached_property
    def cover(self) -> "CoverForm | None":
        from satl0.cover.form import to_cover

        return to_cover(self.structured, deadline=self.deadline)

    @cached_property
    def linear(self) -> "LinearPart":
        from satl0.reduction.linear import linear_part

        return linear_part(self.structured, self.deadline)

    @cached_property
    def features(self) -> Features:
        return Features.of(self.structured)

    def rng(self) -> "np.random.Generator":
        """Each engine starts its own stream, so that taking turns doesn't disturb it."""
        return np.random.default_rng(self.seed)


# An engine yields after each slice of work, so that several can take turns, and returns its
# finding. It yields the slice's size in seconds of work: reckoned from the operations that it took
# and not read off a clock, so that a seed fixes the outcome. A slice should be about SLICE long.
Search = Generator[float | None, None, Finding]
SLICE = 0.01
WAITING = None  # yielded by an engine that only waits for another process
