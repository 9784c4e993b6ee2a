"""Read DIMACS graphs as people really have them.

The header `p edge VERTICES EDGES`, also with `edges` or `col`, comes before any edge `e U V`.
Vertices count from 1. An edge may be listed again, either way round. A weight after an edge is
ignored, and so are `n`, `v`, `d` and `x` lines, which hold vertices' weights and geometry. A loop,
a vertex out of range and any other line are errors. More edges than declared are accepted, and so
are exactly half as many with no repeats. Any other shortfall gives a warning of truncation.

The text comes a piece at a time. A piece of nothing but plain, valid edges is converted at once,
and any other line by line, which is also how a fault gets its line number.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn, TextIO

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.base.opening import DamagedArchive, Source, name_of, open_text
from satl0.formats.foreign import GRAPH_HEADER, not_a_graph, shortened
from satl0.formats.table import Reading
from satl0.formula import limits
from satl0.formula.graph import Graph
from satl0.runtime.deadline import NEVER, Deadline

_PIECE = 1 << 16  # characters
_PLAIN_EDGES = re.compile(r"(?:e[ \t]++[0-9]{1,9}+[ \t]++[0-9]{1,9}+[ \t]*+\n)++")
_COMMENT = r"(?:\s+c.*)?"
_WEIGHT = r"(?:\s+[-+]?[0-9.]+(?:e[-+]?[0-9]+)?)?"
_EDGE = re.compile(rf"e\s+([-+]?[0-9]+)\s+([-+]?[0-9]+){_WEIGHT}{_COMMENT}", re.IGNORECASE)
_HEADER = re.compile(rf"{GRAPH_HEADER}\s+([0-9]+)\s+([0-9]+){_COMMENT}", re.IGNORECASE)
# A comment; a vertex's weight, or its place in space; the end-of-file character of DOS.
_NO_MATTER = re.compile(r"c|[nv]\s+[0-9]+\s|d\s+[0-9]|x\s+[a-z]|\x1a$|$", re.IGNORECASE)


def read_graph(path: Source, deadline: Deadline = NEVER) -> Graph:
    """Read a plain or compressed file: a path, an open file, or "-" for standard input."""
    with open_text(path) as text:
        return parse_graph(text, Reading(name_of(path), None, False, False, deadline))


def parse_graph(text: TextIO, reading: Reading) -> Graph:
    scan = _Scan(reading.name)
    try:
        for piece in scan.pieces(text):
            reading.deadline.check()
            scan.take(piece)
    except DamagedArchive as error:
        scan.fail(error.cause)
    graph = scan.graph()
    reading.refuse_if_strict(graph.warnings)
    return graph


class _Header(NamedTuple):
    vertices: int
    edges: int
    line: int


class _Scan:
    def __init__(self, name: str) -> None:
        self._name, self._line = name, 1
        self._header: _Header | None = None
        self._pairs: list[Array] = [np.empty((0, 2), np.int32)]
        self._listed = 0

    def fail(self, cause: str) -> NoReturn:
        raise InputError(f"{self._name}, line {self._line}: {cause}")

    def pieces(self, text: TextIO) -> Iterator[str]:
        """Whole lines, apart from a huge comment, which comes in parts that are each a comment."""
        length, opening = 0, ""
        while piece := text.read(_PIECE):
            piece = opening + piece + (rest := text.readline(_PIECE))
            if (length := length + len(piece)) > limits.MAX_BYTES:
                self.fail(f"above the limit of {limits.MAX_BYTES:,} unpacked bytes")
            yield piece
            opening = "c" if len(rest) == _PIECE and not rest.endswith("\n") else ""
            if opening and piece.rpartition("\n")[2].lstrip()[:1] not in ("c", "C"):
                self.fail("the line is too long; write each edge on a line of its own")

    def take(self, piece: str) -> None:
        pairs = self._at_once(piece)
        if pairs is None:
            pairs = self._line_by_line(piece)
        self._pairs.append(pairs)
        self._listed += len(pairs)
        if self._listed > limits.MAX_EDGES:
            self.fail(f"more edges than the limit of {limits.MAX_EDGES:,}")

    def graph(self) -> Graph:
        if (header := self._header) is None:
            raise InputError(f"{self._name} is empty: it has no header 'p edge VERTICES EDGES'")
        graph = Graph.of_pairs(header.vertices, np.concatenate(self._pairs) - 1)
        # Some headers count every edge in both directions, though it is listed in only one.
        counts_both_ways = header.edges == 2 * self._listed and self._listed == len(graph.edges)
        if self._listed >= header.edges or counts_both_ways:
            return graph
        cause = f"{header.edges} edges declared, {self._listed} found: the file may be truncated"
        return graph._replace(warnings=(f"{self._name}, line {header.line}: {cause}",))

    def _at_once(self, piece: str) -> Array | None:
        if self._header is None or not _PLAIN_EDGES.fullmatch(piece):
            return None
        pairs = np.fromstring(piece.replace("e", " "), np.int32, sep=" ").reshape(-1, 2)
        has_loop = (pairs[:, 0] == pairs[:, 1]).any()
        if has_loop or pairs.min() < 1 or pairs.max() > self._header.vertices:
            return None
        self._line += len(pairs)
        return pairs

    def _line_by_line(self, piece: str) -> Array:
        ends: list[float] = []
        for number, raw in enumerate(piece.split("\n"), self._line):
            self._line, line = number, raw.lstrip("\ufeff").strip()
            if edge := _EDGE.fullmatch(line):
                ends += self._ends(edge)
            elif header := _HEADER.fullmatch(line):
                self._read_header(header)
            elif not _NO_MATTER.match(line):
                self.fail(not_a_graph(line))
        return np.array(ends, np.int32).reshape(-1, 2)

    def _ends(self, edge: re.Match[str]) -> tuple[float, float]:
        if self._header is None:
            self.fail("an edge before any header; begin with 'p edge VERTICES EDGES'")
        # As floats, because int() refuses very long numbers.
        first, second, vertices = float(edge[1]), float(edge[2]), self._header.vertices
        if not (1 <= first <= vertices and 1 <= second <= vertices):
            vertex, word = (second, edge[2]) if 1 <= first <= vertices else (first, edge[1])
            cause = f"the header declares only {vertices}" if vertex > 0 else "they count from 1"
            self.fail(f"there is no vertex {shortened(word)}: {cause}")
        if first == second:
            self.fail(
                f"vertex {int(first)} is joined to itself, and no colouring can exist with such a "
                "loop; if it is a slip, delete the line"
            )
        return first, second

    def _read_header(self, found: re.Match[str]) -> None:
        if self._header:
            self.fail("a second header; keep one graph in each file")
        vertices, edges = float(found[1]), float(found[2])
        if vertices > limits.MAX_VERTICES:
            self.fail(f"more vertices than the limit of {limits.MAX_VERTICES:,}")
        if edges > limits.MAX_EDGES:
            self.fail(f"more edges than the limit of {limits.MAX_EDGES:,}")
        self._header = _Header(int(vertices), int(edges), self._line)
