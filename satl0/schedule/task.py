"""The one signature that all engines share: from a Task to a Search."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from satl0.formula.blocks import Block
from satl0.formula.formula import Formula
from satl0.proof.finding import Finding
from satl0.runtime.cores import available_cores
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.loading import load
from satl0.runtime.turns import Turns
from satl0.schedule.features import Features
from satl0.structure.found import Structure

if TYPE_CHECKING:
    from numpy.random import Generator

    from satl0.cover.form import CoverForm
    from satl0.reduction.linear import LinearPart

Search: TypeAlias = Turns[Finding]


@dataclass(eq=False)
class Task:
    """A formula, and the forms of it that engines share. Each form is made when first asked for.

    `warn` passes on what the user should hear at once, before the race has ended. In a
    `repeatable` race, the seed and `cores` fix the winner and its model, even with CDCL among the
    engines; turn_order.py has the exceptions.
    """

    formula: Formula
    seed: int = 0
    deadline: Deadline = NEVER
    wants_drat: bool = False
    warn: Callable[[str], None] = lambda _: None
    cores: int = field(default_factory=available_cores)
    repeatable: bool = False
    free_cores: int = 1  # those that an engine may put to work; the race sets it before each turn
    before_lemmas: "Task | None" = None  # without the lemmas that this one was given
    before_decoding: "Task | None" = None  # with the encodings that this one has bounds for

    @property
    def as_read(self) -> "Task":
        return self.before_lemmas or self

    def with_lemmas(self, blocks: Iterable[Block]) -> "Task":
        return replace(self, formula=self.formula.with_blocks(*blocks), before_lemmas=self.as_read)

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.formula)

    @cached_property
    def features(self) -> Features:
        return Features(self.structure)

    @cached_property
    def cnf(self) -> Formula:
        if self.formula.is_cnf:
            return self.formula
        return load("satl0.reduction.cnf:to_cnf")(self.formula, self.deadline)

    @cached_property
    def cover(self) -> "CoverForm | None":
        to_cover = load("satl0.cover.form:to_cover")
        return to_cover(self.structure.with_exactly_one, deadline=self.deadline)

    @cached_property
    def linear(self) -> "LinearPart":
        linear_part = load("satl0.reduction.linear:linear_part")
        return linear_part(self.structure.with_exactly_one, self.deadline)

    def rng(self) -> "Generator":
        """Each engine starts its own stream, so that taking turns doesn't disturb it."""
        return load("numpy.random:default_rng")(self.seed)
