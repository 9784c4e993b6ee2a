"""Turn DIMACS text into a header and one stream of integers, a large piece at a time.

A piece that holds only numbers never meets a Python loop. Anything else in it (a comment, the
header, the trailer, a fault) is found by one regular expression and dealt with in `_words`.
"""

import re
from dataclasses import dataclass, field
from typing import NoReturn, TextIO

import numpy as np

from satl0.base.arrays import Array
from satl0.base.deadline import Deadline
from satl0.base.errors import InputError
from satl0.formats.integers import PADDING, parse_integers
from satl0.formula import limits

_PIECE = 1 << 16
_NUMERIC = b"0123456789+- \t\n\f\v"
_WORDS = re.compile(r"[^0-9+\- \t\n\f\v].*")
_ODD_SPACE = re.compile(r"[^\S \t\n]|\ufeff")
_HEADER = re.compile(r"p\s*(cnf|1in3)\s+([0-9]+)\s+([0-9]+)\s*(?:\sc.*)?", re.IGNORECASE)
_BIT = r"[01](?:\.0*(?:e\+0+)?)?"
_MATRIX_ROW = re.compile(rf"[\[\s]*{_BIT}(?:[,;\s]+{_BIT})+[\],;\s]*")
_FOREIGN = {
    r"p\s+wcnf\b|h\s+-?\d": "WCNF (weighted MaxSAT)",
    r"[ae]\s+\d": "QDIMACS (quantified variables)",
    r"x\s*-?\d|p\s+xnf\b": "CNF with XOR lines",
    r"p\s+(cnf\+|knf\b)|k\s+\d|[<>]=": "CNF with cardinality constraints",
    r"p\s+inccnf\b": "iCNF (incremental)",
    r"p\s+gcnf\b": "GCNF (grouped clauses)",
    r"p\s+(edge|col)\b": "a DIMACS graph",
    r"\*\s*#variable": "OPB (pseudo-Boolean)",
}

MATRIX_GIVEN = (
    "this looks like a 0/1 matrix, not DIMACS; "
    "for each row, write the numbers of the columns that hold a 1, and then 0"
)


@dataclass(frozen=True)
class Header:
    mode: str
    variables: int
    clauses: int
    line: int


@dataclass
class Scan:
    """What a file says, before any decision on where its clauses end."""

    name: str
    header: Header | None = None
    numbers: list[Array] = field(default_factory=list)
    count: int = 0
    open_ends: list[Array] = field(default_factory=list)  # where a line ended without its 0
    # Where every line ended; None once the numbers can't be those of a 0/1 matrix.
    bit_line_ends: list[Array] | None = field(default_factory=list)
    ends_mid_line: bool = False
    last_line: int = 1  # the last one with a number
    _line: int = 1  # of the start of the piece in hand
    _last_number: int = 0
    _trailer_line: int = 0

    def feed(self, file: TextIO, deadline: Deadline) -> None:
        carried, length = "", 0
        while text := file.read(_PIECE):
            deadline.check()
            length += len(text)
            if length > limits.MAX_BYTES:
                self.fail(self._line, f"above the limit of {limits.MAX_BYTES:,} unpacked bytes")
            piece, carried = self._cut(carried + text)
            self._take(piece)
        self._take(carried)

    def fail(self, line: int, cause: str) -> NoReturn:
        raise InputError(f"{self.name}, line {line}: {cause}")

    def _cut(self, text: str) -> tuple[str, str]:
        """Split off what the next piece must complete, without holding a huge line whole."""
        if end := text.rfind("\n") + 1:
            return text[:end], text[end:]
        if len(text) < _PIECE:
            return "", text
        if words := _WORDS.search(text):
            start = max(0, words.start() - 32)
            if start:  # a word may have begun a few characters earlier, with a digit
                start = max(text.rfind(" ", 0, start), text.rfind("\t", 0, start)) + 1
            return text[:start], text[start : words.start() + 256] + " "
        end = max(text.rfind(" "), text.rfind("\t")) + 1 or len(text)
        return text[:end], text[end:]

    def _take(self, piece: str) -> None:
        data = piece.encode()
        if data.translate(None, _NUMERIC):
            piece = _WORDS.sub(self._words, _ODD_SPACE.sub(" ", piece))
            data = piece.encode()
        self._numbers(data)

    def _words(self, found: re.Match[str]) -> str:
        """Account for the rest of a line from its first non-numeric character, and blank it."""
        piece, words = found.string, found.group()
        before = piece[piece.rfind("\n", 0, found.start()) + 1 : found.start()]
        alone = not before.strip()
        after_clause = before[-1:].isspace() and before.split()[-1:] == ["0"]
        after_number = before[-1:].isspace() and not words[1:2].strip()
        if words[0] in "cC" and (alone or after_clause or after_number):
            return ""
        line = self._line + piece.count("\n", 0, found.start())
        if words[0] in "%\x1a" and (alone or after_clause):
            self._trailer_line = self._trailer_line or line
        elif alone and (header := _HEADER.fullmatch(words)):
            self._read_header(header, line)
        else:
            self.fail(line, _what_is_wrong(before, words))
        return ""

    def _read_header(self, found: re.Match[str], line: int) -> None:
        if self.header:
            self.fail(line, "a second header; keep one formula in each file")
        variables, clauses = float(found[2]), float(found[3])  # int() refuses very long numbers
        if variables > limits.MAX_VARIABLES:
            self.fail(line, _too_high(found[2]))
        if clauses > limits.MAX_LITERALS:
            self.fail(line, f"more clauses than the limit of {limits.MAX_LITERALS:,}")
        self.header = Header(found[1].lower(), int(variables), int(clauses), line)

    def _numbers(self, data: bytes) -> None:
        data = PADDING + data + b" "
        text = np.frombuffer(data, np.uint8)
        filled = text > ord(" ")
        edges = np.flatnonzero(filled[1:] != filled[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        line_ends = np.searchsorted(starts, np.flatnonzero(text == ord("\n")))
        lines = len(line_ends)

        def refuse(token: int, cause: str) -> NoReturn:
            word = data[starts[token] : ends[token]].decode()
            line = self._line + int(np.searchsorted(line_ends, token, "right"))
            self.fail(line, cause.format(_shorten(word)))

        signs = np.flatnonzero(filled & (text < ord("0")))
        if len(stray := signs[filled[signs - 1] | (text[signs + 1] < ord("0"))]):
            refuse(int(np.searchsorted(ends, stray[0], "right")), "'{}' is not an integer")
        numbers = parse_integers(data, starts, ends)
        if len(huge := np.flatnonzero(np.abs(numbers) > limits.MAX_VARIABLES)):
            refuse(huge[0], _too_high("{}"))
        if self._trailer_line:
            end = int(np.append(0, line_ends)[max(0, self._trailer_line - self._line)])
            if len(late := np.flatnonzero(numbers[end:])):
                refuse(end + late[0], "clauses follow the end mark '%'; remove it, or them")
            numbers, line_ends = numbers[:end], line_ends[line_ends <= end]
        self._store(numbers.astype(np.int32, copy=False), line_ends)
        self._line += lines

    def _store(self, numbers: Array, line_ends: Array) -> None:
        last_on_line = np.append(np.int32(self._last_number), numbers)[line_ends]
        self.open_ends.append(self.count + line_ends[last_on_line != 0])
        if self.bit_line_ends is not None:
            self.bit_line_ends.append(self.count + np.unique(line_ends))
            entries = numbers[max(0, 2 - self.count) :]  # the first two may give the shape
            if ((entries < 0) | (entries > 1)).any():
                self.bit_line_ends = None
        if len(numbers):
            self._last_number = int(numbers[-1])
            self.last_line = self._line + int(np.searchsorted(line_ends, len(numbers)))
            self.ends_mid_line = True
        if len(line_ends) and line_ends[-1] == len(numbers):
            self.ends_mid_line = False
        self.numbers.append(numbers)
        self.count += len(numbers)
        if self.count > limits.MAX_LITERALS:
            self.fail(self.last_line, f"more literals than the limit of {limits.MAX_LITERALS:,}")


def _too_high(number: str) -> str:
    return (
        f"{_shorten(number)} is above the limit of {limits.MAX_VARIABLES:,} variables; "
        "number them densely"
    )


def _what_is_wrong(before: str, words: str) -> str:
    for pattern, name in _FOREIGN.items():
        if re.match(pattern, words, re.IGNORECASE) and (words[0] in "<>" or not before.strip()):
            return f"this is {name}, which satl0 does not read; encode it as plain CNF"
    if _MATRIX_ROW.fullmatch(before + words):
        return MATRIX_GIVEN
    if "\0" in words:
        return "binary data or UTF-16; save the formula as plain UTF-8 text"
    if re.match(r"[pP]\s", words) and not before.strip():
        return f"bad header {_shorten(words)!r}; expected 'p cnf VARIABLES CLAUSES'"
    word = (before + "#").split()[-1][:-1] + words.split()[0]
    return f"{_shorten(word)!r} is not an integer; comment lines start with 'c'"


def _shorten(text: str) -> str:
    return text if len(text) <= 30 else text[:27] + "..."
