"""Turn DIMACS text into a header and one stream of integers, a large piece at a time.

A piece that holds only numbers never meets a Python loop. Anything else in it (a comment, the
header, the trailer, a fault) is found by one regular expression and dealt with in `_words`.
The tags of XOR and cardinality lines are left to `tags.py`.

None of these changes the formula or gives a warning: any spacing, line endings or letter case, a
byte-order mark, comments of any length in any ASCII-based encoding, a comment after the numbers of
a line, clauses across lines or many on a line, and SATLIB's trailer of `%` and a 0.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn, TextIO

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.base.errors import InputError
from satl0.formats.foreign import malformed_number, shortened, what_is_wrong
from satl0.formats.integers import PADDING, parse_integers
from satl0.formats.lines import LineStarts
from satl0.formats.modes import EXTENDED_HEADERS, MODES
from satl0.formats.tags import TAG, lift_tags
from satl0.formula import limits
from satl0.formula.count_comments import COUNT_COMMENT
from satl0.runtime.deadline import Deadline

_PIECE = 1 << 16  # characters at a time: few enough that the arrays made of them stay in the cache
# Of a huge line, only this much is kept round the first character that is no number: enough to
# tell a comment from a fault, and to quote the fault.
_KEPT_BEFORE_WORDS, _KEPT_OF_WORDS = 32, 256
SHAPE_NUMBERS = 2  # a 0/1 matrix may open with its numbers of rows and columns
_END_MARKS = "%\x1a"  # SATLIB's, and the end-of-file character of DOS
_NUMERIC = b"0123456789+- \t\n\f\v"
_NOT_NUMERIC = r"[^0-9+\- \t\n\f\v]"
# These two tell a tag from other words. They look behind, so that the search first finds a
# character that is no number, which is quick, and tests only that one.
_WAS_X_OR_K = r"(?<=(?<!\S)[xXkK])(?![^\s0-9+\-])"
_WAS_IN_COMPARISON = r"(?<=[<>])=|(?<==)(?![<>])"
_WORDS = re.compile(rf"{_NOT_NUMERIC}(?!{_WAS_X_OR_K}|{_WAS_IN_COMPARISON}).*")
_END_OF_LITERALS = rf"{_NOT_NUMERIC}(?!{_WAS_X_OR_K})"
_ODD_SPACE = re.compile(r"[^\S \t\n]|\ufeff")
_HEADER = re.compile(
    rf"p\s*(?P<mode>{'|'.join(map(re.escape, [*MODES, *EXTENDED_HEADERS]))})"
    r"\s+(?P<variables>[0-9]+)\s+(?P<clauses>[0-9]+)"
    r"(?:\s+(?P<shown>[0-9]{1,18}))?\s*(?P<comment>\sc.*)?",
    re.IGNORECASE,
)


class Header(NamedTuple):
    mode: str
    variables: int
    clauses: int
    shown: int | None  # a projected count's header may say how many variables are shown
    line: int


class _Tokens(NamedTuple):
    """The runs of digits and signs in a piece: token i is `data[starts[i]:ends[i]]`."""

    data: bytes
    starts: Array
    ends: Array
    line_ends: Array  # for each newline, how many tokens come before it
    first_malformed: int | None  # the first token with a sign that doesn't open a number

    @classmethod
    def of(cls, piece: bytes) -> "_Tokens":
        data = PADDING + piece + b" "  # space on both sides, so that starts and ends alternate
        text = np.frombuffer(data, np.uint8)
        in_token = text > ord(" ")
        edges = np.flatnonzero(in_token[1:] != in_token[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        line_ends = np.searchsorted(starts, np.flatnonzero(text == ord("\n")))

        # In ASCII, both signs and all spaces come before the digits.
        signs = np.flatnonzero(in_token & (text < ord("0")))
        is_inside_token, lacks_digit = in_token[signs - 1], text[signs + 1] < ord("0")
        stray = signs[is_inside_token | lacks_digit]
        first_malformed = int(np.searchsorted(ends, stray[0], "right")) if len(stray) else None
        return cls(data, starts, ends, line_ends, first_malformed)

    def quote(self, token: int) -> str:
        return shortened(self.data[self.starts[token] : self.ends[token]].decode())

    def lines_before(self, token: int) -> int:
        return int(np.searchsorted(self.line_ends, token, "right"))

    def count_in_first(self, lines: int) -> int:
        return int(self.line_ends[lines - 1]) if lines > 0 else 0


@dataclass
class Scan:
    """What a file says, before any decision on where its clauses end."""

    name: str
    header: Header | None = None
    numbers: list[Array] = field(default_factory=list)
    count: int = 0  # of the numbers; a place in the file is the count of those before it
    open_ends: list[Array] = field(default_factory=list)  # where a line ended without its 0
    # Where every line ended; None once the numbers can't be those of a 0/1 matrix.
    bit_line_ends: list[Array] | None = field(default_factory=list)
    tags: list[Array] = field(default_factory=lambda: [np.empty(0, TAG)])
    count_comments: list[tuple[int, str]] = field(default_factory=list)  # each with its line
    trailing_count_comments: list[int] = field(default_factory=list)  # lines with more on them
    line_starts: LineStarts = field(default_factory=LineStarts)
    ends_mid_line: bool = False
    last_line: int = 1  # the last one with a number
    _line: int = 1  # of the start of the piece in hand
    _counted: tuple[int, int] = (0, 1)  # an offset in that piece, and the line there
    _last_number: int = 0
    _trailer_line: int = 0  # of the end mark; 0 until one is met

    def feed(self, file: TextIO, deadline: Deadline) -> None:
        carried, length = "", 0
        while text := file.read(_PIECE):
            deadline.check()
            if COUNT_COMMENT.match(carried) and "\n" not in text:  # never cut, however long it is
                text += file.readline(limits.MAX_BYTES)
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
        text = _ODD_SPACE.sub(" ", text)
        if COUNT_COMMENT.match(text):
            return "", text
        if words := re.search(_END_OF_LITERALS, text):
            # A word may have begun a few characters earlier, with a digit.
            end = _after_last_space(text[: max(0, words.start() - _KEPT_BEFORE_WORDS)])
            rest = text[end : words.start()] + _shorten_words(text[words.start() :])
        else:
            end = _after_last_space(text) or len(text)
            rest = text[end:]
        piece = text[:end].rstrip()
        if piece.endswith(("k", "K")):  # it stays with its bound
            return piece[:-1], f"k {rest}"
        return piece, rest

    def _take(self, piece: str) -> None:
        data, tags = piece.encode(), None
        if data.translate(None, _NUMERIC):  # something is left once the numbers are deleted
            self._counted = 0, self._line
            data = _WORDS.sub(self._words, _ODD_SPACE.sub(" ", piece)).encode()
            if data.translate(None, _NUMERIC):
                data, tags = lift_tags(data, self._line, self.fail)
        tokens = _Tokens.of(data)
        if tags is not None:
            before = np.searchsorted(tokens.starts, tags["place"] + len(PADDING))
            tags["place"] = self.count + before
            self.tags.append(tags)
        self._numbers(tokens)

    def _words(self, found: re.Match[str]) -> str:
        """Account for the rest of a line from its first non-numeric character, and blank it."""
        piece, words = found.string, found.group()
        before = piece[piece.rfind("\n", 0, found.start()) + 1 : found.start()]
        alone = not before.strip()
        after_clause = before[-1:].isspace() and before.split()[-1:] == ["0"]
        lone_letter_after_number = before[-1:].isspace() and not words[1:2].strip()
        if COUNT_COMMENT.match(words):
            if alone:
                self.count_comments.append((self._line_of(found), words))
            else:
                self.trailing_count_comments.append(self._line_of(found))
        if words[0] in "cC" and (alone or after_clause or lone_letter_after_number):
            return ""
        line = self._line_of(found)
        if words[0] in _END_MARKS and (alone or after_clause):
            self._trailer_line = self._trailer_line or line
        elif alone and (header := _HEADER.fullmatch(words)):
            self._read_header(header, line)
        else:
            self.fail(line, what_is_wrong(before, words, self.header.mode if self.header else None))
        return ""

    def _line_of(self, found: re.Match[str]) -> int:
        """Counts on from the last call, since a piece may hold thousands of weights."""
        offset, line = self._counted
        line += found.string.count("\n", offset, found.start())
        self._counted = found.start(), line
        return line

    def _read_header(self, found: re.Match[str], line: int) -> None:
        if self.header:
            self.fail(line, "a second header; keep one formula in each file")
        # As floats, because int() refuses very long numbers.
        variables, clauses = float(found["variables"]), float(found["clauses"])
        if variables > limits.MAX_VARIABLES:
            self.fail(line, _too_high(found["variables"]))
        if clauses > limits.MAX_LITERALS:
            self.fail(line, f"more clauses than the limit of {limits.MAX_LITERALS:,}")
        if COUNT_COMMENT.match(found["comment"] or ""):
            self.trailing_count_comments.append(line)
        shown = int(found["shown"]) if found["shown"] else None
        self.header = Header(found["mode"].lower(), int(variables), int(clauses), shown, line)

    def _numbers(self, tokens: _Tokens) -> None:
        """Take a piece that holds nothing but digits, signs and spaces."""
        if (bad := tokens.first_malformed) is not None:
            self._refuse(tokens, bad, malformed_number(tokens.quote(bad)))
        numbers = parse_integers(tokens.data, tokens.starts, tokens.ends)
        if len(huge := np.flatnonzero(np.abs(numbers) > limits.MAX_VARIABLES)):
            self._refuse(tokens, huge[0], _too_high(tokens.quote(huge[0])))
        line_ends = tokens.line_ends
        if self._trailer_line:  # only zeros may follow it, and they are dropped
            end = tokens.count_in_first(lines=self._trailer_line - self._line)
            if len(late := np.flatnonzero(numbers[end:])):
                cause = "clauses follow the end mark '%'; remove it, or them"
                self._refuse(tokens, end + late[0], cause)
            numbers, line_ends = numbers[:end], line_ends[line_ends <= end]
        self._store(numbers.astype(np.int32, copy=False), line_ends)
        self._line += len(tokens.line_ends)

    def _refuse(self, tokens: _Tokens, token: int, cause: str) -> NoReturn:
        self.fail(self._line + tokens.lines_before(token), cause)

    def _store(self, numbers: Array, line_ends: Array) -> None:
        # A line may end before this piece's first number. Its last number is then that of the
        # piece before, which is therefore put in front.
        last_on_line = np.append(np.int32(self._last_number), numbers)[line_ends]
        self.open_ends.append(self.count + line_ends[last_on_line != 0])
        self._watch_for_matrix(numbers, line_ends)
        self.line_starts.add(self.count, self._line, line_ends, len(numbers))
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

    def _watch_for_matrix(self, numbers: Array, line_ends: Array) -> None:
        if self.bit_line_ends is None:
            return
        self.bit_line_ends.append(self.count + distinct(line_ends))
        entries = numbers[max(0, SHAPE_NUMBERS - self.count) :]
        if ((entries < 0) | (entries > 1)).any():
            self.bit_line_ends = None


def _after_last_space(text: str) -> int:
    """0 if there is no space."""
    return max(text.rfind(" "), text.rfind("\t")) + 1


def _shorten_words(words: str) -> str:
    """The start of a huge line's words. Once it is cut, a space parts it from what is read next."""
    words = re.sub(r"\s+", " ", words, count=_KEPT_OF_WORDS)  # any further gaps are cut off
    return words if len(words) <= _KEPT_OF_WORDS else words[:_KEPT_OF_WORDS] + " "


def _too_high(number: str) -> str:
    return (
        f"{shortened(number)} is above the limit of {limits.MAX_VARIABLES:,} variables; "
        "number them densely"
    )
