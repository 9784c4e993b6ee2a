"""A core's members, named as the user knows them."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.proof.argument import row_in_words

_HOW_MANY = {
    Kind.CLAUSE: "at least 1",
    Kind.EXACTLY_ONE: "exactly 1",
    Kind.XOR: "an odd number",
    Kind.COLOURED: "at most 1, or one colour,",
}


@dataclass(frozen=True)
class Constraint:
    """`kind` is "clause", "exactly_one", "at_most", "xor" or "coloured".

    `index` counts from 0 among the formula's constraints of that kind. `bound` is an at-most
    constraint's. `line` is where it starts in a DIMACS file, and `item` its name in an exact cover.
    `text` is the rule as it was written, such as "at least 2 of 1 2 3". A file's `k` or `>=` line
    is an at-most constraint on the negated literals, and an `=` line is two at-most constraints.
    """

    kind: str
    index: int
    literals: tuple[int, ...]
    bound: int | None = None
    line: int | None = None
    item: Hashable | None = None
    text: str = field(default="", compare=False)


@dataclass(frozen=True, eq=False)
class Members:
    """Constraints by their `numbers`. A search passes through many sets, and spells out only one.

    `of_assumptions` says that they are unit clauses, which stand for their literals.
    """

    formula: Formula
    numbers: Array
    of_assumptions: bool

    def spelt_out(self) -> list[int] | list[Constraint]:
        """In the order of the assumptions, or of the file."""
        keep = np.zeros(self.formula.constraints, bool)
        keep[self.numbers] = True
        if self.of_assumptions:
            return self.formula.select(keep).clauses.literals.tolist()
        found = [each for block in self.formula.blocks for each in self._of_block(block, keep)]
        return sorted(found, key=lambda each: (each.line is None, each.line or 0))

    def _of_block(self, block: Block, keep: Array) -> Iterator[Constraint]:
        formula, kind = self.formula, block.kind
        keep = keep[formula.span(kind)]
        lines = formula.origin.lines(kind).tolist() if formula.origin else ()
        items = formula.names.items.get(kind, ()) if formula.names else ()
        for index, row in zip(np.flatnonzero(keep).tolist(), block.rows.select(keep), strict=True):
            bound = int(block.bounds[index]) if kind is Kind.AT_MOST else None
            yield Constraint(
                kind.name.lower(),
                index,
                tuple(row),
                bound,
                line=lines[index] if index < len(lines) else None,
                item=items[index] if index < len(items) else None,
                text=self._text(kind, index, row, bound),
            )

    def _text(self, kind: Kind, index: int, literals: list[int], bound: int | None) -> str:
        if bound is None:
            return row_in_words(_HOW_MANY[kind], literals)
        if origin := self.formula.origin:
            at_least, exactly = origin.at_least[index], origin.exactly[index]
        else:  # most likely from an at-least constraint, which has to be given negated
            at_least, exactly = max(literals, default=1) < 0, False
        if at_least:
            bound, literals = len(literals) - bound, [-literal for literal in literals]
        half = f"at least {bound}" if at_least else f"at most {bound}"
        if exactly:
            return f"{row_in_words(f'exactly {bound}', literals)}, for {half}"
        return row_in_words(half, literals)
