"""The line on which each constraint of a DIMACS file starts.

Few runs ask for it, so reading only notes where the lines begin, in about four bytes for each.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.formats.tags import bounded_tags, is_bounded
from satl0.formula.blocks import Kind
from satl0.formula.origin import Origin


@dataclass
class LineStarts:
    """The lines that hold numbers. A place in the file is the count of the numbers before it."""

    # For each piece: its first place and line, and the places and lines counted from those.
    _pieces: list[tuple[int, int, Array, Array]] = field(default_factory=list)

    def add(self, place: int, line: int, line_ends: Array, numbers: int) -> None:
        """`line_ends` says how many of a piece's `numbers` come before each of its newlines."""
        edges = np.concatenate([[0], line_ends, [numbers]])
        lines = np.flatnonzero(edges[1:] != edges[:-1])
        small = np.min_scalar_type(max(numbers, len(line_ends)))
        self._pieces.append((place, line, edges[lines].astype(small), lines.astype(small)))

    def lines_of(self, places: Array) -> Array:
        starts = np.concatenate([at.astype(int) + first for first, _, at, _ in self._pieces])
        lines = np.concatenate([on.astype(int) + first for _, first, _, on in self._pieces])
        return lines[np.searchsorted(starts, places, "right") - 1]


class RowLines(NamedTuple):
    """The lines of a file's rows. `row_starts` are those of all the file's rows, of whatever kind.

    `added` are the places where the reader put in a missing 0. `tagged` has the row of each of the
    `tags`, and the other rows are of the kind `plain`.
    """

    line_starts: LineStarts
    row_starts: Array
    added: Array
    tags: Array
    tagged: Array
    plain: Kind

    def origin(self) -> Origin:
        limits, at_least = bounded_tags(self.tags)
        return Origin(self.of_kind, at_least, exactly=limits["sign"] == b"=")

    def of_kind(self, kind: Kind) -> Array:
        lines = self._lines_at(self.row_starts[:-1], "left")
        # An `x` or a `k` may stand on a line before the first literal.
        lines[self.tagged] = np.minimum(lines[self.tagged], self.tags["line"])
        if kind is self.plain:
            return np.delete(lines, self.tagged)
        signs, tagged = self.tags["sign"], self.tagged
        bounded = np.append(tagged[is_bounded(signs)], tagged[signs == b"="])  # `=` makes two rows
        return lines[{Kind.AT_MOST: bounded, Kind.XOR: tagged[signs == b"x"]}.get(kind, tagged[:0])]

    def of_zeros(self) -> Array:
        """The line on which each row ends."""
        return self._lines_at(self.row_starts[1:], "right")

    def _lines_at(self, literals_before: Array, side: Literal["left", "right"]) -> Array:
        """For one place in each row. With "right", an added 0 has the line of the number before."""
        places = literals_before + np.arange(len(literals_before))  # a 0 after each earlier row
        places -= np.searchsorted(self.added + np.arange(len(self.added)), places, side)
        return self.line_starts.lines_of(places)
