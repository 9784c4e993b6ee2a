"""The kinds of constraint. Each is a rule on which of a row's literals may be true."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.base.limits import is_whole
from satl0.formula.limits import MAX_LITERALS
from satl0.formula.rows import Rows

AtMost = tuple[Iterable[int], int]  # literals, and how many of them may be true
Coloured = tuple[Iterable[int], Iterable[int]]  # literals, and a colour for each


class Kind(Enum):
    """The value names a block's rows for people."""

    CLAUSE = "OR clauses"
    EXACTLY_ONE = "exactly-one constraints"
    AT_MOST = "at-most constraints"  # no more true literals than the row's bound
    XOR = "XOR constraints"  # an odd number of true literals
    COLOURED = "coloured constraints"  # one true literal at most, or all true ones of one colour


class UnknownKind(NotImplementedError):
    """Code met a kind of constraint that it was not written for, and must not leave out."""

    def __init__(self, kind: Kind) -> None:
        super().__init__(f"{kind.value} are not supported here")


@dataclass(frozen=True, eq=False)
class Block:
    """Constraints of one kind, a row each. Every occurrence of a literal counts.

    Only at-most constraints have `bounds`, one for each row. A negative bound can't be met.
    Only coloured constraints have `colours`, one for each literal: positive, or 0 for none.
    """

    kind: Kind
    rows: Rows
    bounds: Array = field(default_factory=lambda: np.empty(0, np.int64))
    colours: Array = field(default_factory=lambda: np.empty(0, np.int32))

    @property
    def parameters(self) -> Array:
        """What the kind needs besides its rows: the bounds, the colours or nothing."""
        return self.colours if self.kind is Kind.COLOURED else self.bounds

    @property
    def has_to_count(self) -> Array:
        """Which at-most rows allow several true literals, and need several false ones.

        The others are no more than an at-most-one constraint, a clause or unit clauses.
        """
        return (self.bounds > 1) & (self.bounds < self.rows.widths - 1)

    def holds(self, is_true: Array) -> Array:
        """Which rows are met, given the truth of each entry of `rows.literals`."""
        true_literals = self.rows.count(is_true)
        match self.kind:
            case Kind.CLAUSE:
                return true_literals >= 1
            case Kind.EXACTLY_ONE:
                return true_literals == 1
            case Kind.AT_MOST:
                return true_literals <= self.bounds
            case Kind.XOR:
                return true_literals % 2 == 1
            case Kind.COLOURED:
                rows, colours = self.rows.row_of_literal[is_true], self.colours[is_true]
                # Each true literal is compared with the next one of its row.
                differ = (colours[1:] != colours[:-1]) | (colours[1:] == 0)
                clashes = rows[1:][differ & (rows[1:] == rows[:-1])]
                return np.bincount(clashes, minlength=len(self.rows)) == 0
        raise UnknownKind(self.kind)

    def select(self, keep: Array) -> "Block":
        """The rows that a mask keeps."""
        bounds = self.bounds[keep] if len(self.bounds) else self.bounds
        colours = self.colours
        if len(colours):
            colours = colours[np.repeat(keep, self.rows.widths)]
        return Block(self.kind, self.rows.select(keep), bounds, colours)

    def with_literals(self, literals: Array) -> "Block":
        """The same rows, with another literal in each place."""
        return replace(self, rows=Rows(literals, self.rows.starts))

    def joined(self, other: "Block") -> "Block":
        """These rows, then those of another block of the same kind."""
        bounds = np.append(self.bounds, other.bounds)
        colours = np.append(self.colours, other.colours)
        return Block(self.kind, self.rows + other.rows, bounds, colours)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Block):
            return NotImplemented
        same_rows = self.kind is other.kind and self.rows == other.rows
        return same_rows and np.array_equal(self.parameters, other.parameters)


def at_most_block(constraints: Iterable[AtMost]) -> Block:
    """From pairs of literals and a bound, as in the `atmosts` of PySAT's CNFPlus."""
    wanted = "at_most must hold pairs of literals and an integer bound, such as [([1, 2, 3], 2)]"
    try:
        entries: list[tuple[Any, ...]] = [tuple(row) for row in constraints]
    except TypeError:
        raise InputError(wanted) from None
    if any(len(entry) == 3 and isinstance(entry[2], list) and entry[2] for entry in entries):
        raise InputError("weighted constraints are not supported: encode them as CNF")
    if isinstance(constraints, Mapping) or not all(map(_is_at_most, entries)):
        raise InputError(wanted)
    rows = Rows.of([entry[0] for entry in entries], "at_most")
    # A bound below -1 or above MAX_LITERALS means the same as those, and might not fit an array.
    bounds = [max(-1, min(int(entry[1]), MAX_LITERALS)) for entry in entries]
    return Block(Kind.AT_MOST, rows, np.array(bounds, np.int64))


def coloured_block(constraints: Iterable[Coloured]) -> Block:
    """From pairs of literals and their colours."""
    wanted = (
        "coloured must hold pairs of literals and a colour for each, such as [([1, 2], [5, 0])];"
        f" a colour is an integer from 0, for none, to {MAX_LITERALS:,}"
    )
    try:
        pairs = [(literals, colours) for literals, colours in constraints]
        entries = [(literals, list(colours)) for literals, colours in pairs]
    except (TypeError, ValueError):
        raise InputError(wanted) from None
    if any(isinstance(half, Set | Mapping) for pair in pairs for half in pair):
        raise InputError(f"{wanted}; use lists, since colours go with literals by their order")
    rows = Rows.of([literals for literals, _ in entries], "coloured")
    flat = [colour for _, colours in entries for colour in colours]
    one_each = rows.widths.tolist() == [len(colours) for _, colours in entries]
    if not (one_each and all(is_whole(c) and 0 <= int(c) <= MAX_LITERALS for c in flat)):
        raise InputError(wanted)
    return Block(Kind.COLOURED, rows, colours=np.array(flat, np.int32))


def _is_at_most(entry: tuple[object, ...]) -> bool:
    is_pair = len(entry) == 2 or (len(entry) == 3 and entry[2] == [])  # PySAT's empty weights
    return is_pair and is_whole(entry[1])
