"""The kinds of constraint. Each is a rule on how many of a row's literals are true."""

from dataclasses import dataclass, replace
from enum import Enum

from satl0.base.arrays import Array
from satl0.formula.rows import Rows


class Kind(Enum):
    """The value names a block's rows for people."""

    CLAUSE = "OR clauses"
    EXACTLY_ONE = "exactly-one constraints"


class UnknownKind(NotImplementedError):
    """Code met a kind of constraint that it was not written for, and must not leave out."""

    def __init__(self, kind: Kind) -> None:
        super().__init__(f"{kind.value} are not supported here")


@dataclass(frozen=True)
class Block:
    """Constraints of one kind, a row each. Every occurrence of a literal counts."""

    kind: Kind
    rows: Rows

    def holds(self, true_literals: Array) -> Array:
        """Which rows are met, given how many true literals each has."""
        match self.kind:
            case Kind.CLAUSE:
                return true_literals >= 1
            case Kind.EXACTLY_ONE:
                return true_literals == 1
        raise UnknownKind(self.kind)

    def select(self, keep: Array) -> "Block":
        """The rows that a mask keeps."""
        return replace(self, rows=self.rows.select(keep))

    def with_literals(self, literals: Array) -> "Block":
        """The same rows, with another literal in each place."""
        return replace(self, rows=Rows(literals, self.rows.starts))

    def joined(self, other: "Block") -> "Block":
        """These rows, then those of another block of the same kind."""
        return replace(self, rows=self.rows + other.rows)
