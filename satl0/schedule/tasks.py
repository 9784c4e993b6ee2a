"""Which form of the formula each engine of a race gets.

An engine that `takes_bounds` gets bounds in place of the cardinality encodings that
`structure/bounds/` finds. The others, such as CDCL, keep the clauses.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from satl0.formula.blocks import Block
from satl0.runtime.loading import load
from satl0.runtime.turns import Turns
from satl0.schedule.engine import Engine
from satl0.schedule.task import Task

if TYPE_CHECKING:
    from satl0.structure.bounds.decoding import Decoding
    from satl0.structure.bounds.suspects import Suspects


@dataclass(eq=False)
class Tasks:
    """The formula as it was `written`, and once its encodings are found, with bounds instead."""

    written: Task
    has_looked: bool = False
    decoding: "Decoding | None" = None
    decoded: Task | None = None

    def for_engine(self, engine: Engine) -> Task:
        return self.decoded if self.decoded and engine.takes_bounds else self.written

    def look_for_bounds(self) -> Turns[None] | None:
        """The work that is left after a first look, if any."""
        if self.has_looked:
            return None
        self.has_looked = True
        suspects = load("satl0.structure.bounds.suspects:find_suspects")(self.written.formula)
        return suspects and self._decode(suspects)

    def _decode(self, suspects: "Suspects") -> Turns[None]:
        self.decoding = yield from load("satl0.structure.bounds.decoding:decode")(suspects)
        if self.decoding:
            self.decoded = replace(
                self.written, formula=self.decoding.formula, before_decoding=self.written
            )

    def with_lemmas(self, blocks: tuple[Block, ...]) -> "Tasks":
        decoded = self.decoded and self.decoded.with_lemmas(blocks)
        return replace(self, written=self.written.with_lemmas(blocks), decoded=decoded)
