"""The tags that make a DIMACS row something other than a clause: `x`, `k`, `<=`, `>=` and `=`.

A tag and its bound are lifted out of the text, which leaves an ordinary row with a closing 0. So
such rows are scanned, counted and repaired like any other, and sorted into their kinds at the end.

    x 1 -2 3 0     an odd number are true (CryptoMiniSat; also `x1 -2 3 0`)
    k 2 1 -2 3 0   at least 2 are true (Cardinality-CDCL's KNF)
    1 -2 3 <= 2    at most 2 (MiniCard and PySAT's CNFPlus), and `>=` for at least 2
    1 -2 3 = 2     exactly 2 (satl0's own addition; also `==`)

A comparison has a line to itself, and its bound ends that line. A 0 after the bound is allowed, and
one before the comparison is an error. A 0 inside an `x` or `k` line, and a constraint with no
literals, are errors unless the header's count shows that they are meant. Any integer is a bound.
"At least b of n" is stored as "at most n - b of the negations", and "exactly b" as two constraints.
"""

import re
from collections.abc import Callable
from typing import NoReturn

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Block, Kind
from satl0.formula.limits import MAX_LITERALS
from satl0.formula.rows import Rows

Fail = Callable[[int, str], NoReturn]  # given a line and a cause

# `sign` is the tag's first character. `place` counts the numbers before it in the file.
TAG = np.dtype([("sign", "S1"), ("bound", np.int64), ("place", np.int64), ("line", np.int64)])

_TAG = re.compile(
    rb"x"
    rb"|k(?:[ \t]*(?P<before>[-+]?[0-9]+)(?!\S))?"
    rb"|[<>=]?=(?:[ \t]*(?P<after>[-+]?[0-9]+)(?:[ \t]+0)?[ \t]*$)?",
    re.MULTILINE,
)
_HUGE_BOUND = 2 * MAX_LITERALS  # beyond any row's width, so a larger bound says the same


def lift_tags(piece: bytes, first_line: int, fail: Fail) -> tuple[bytes, Array]:
    """A piece of numbers and tags as numbers alone, and its tags. Their places are in bytes."""
    found: list[tuple[bytes, float, int]] = []

    def lift(tag: re.Match[bytes]) -> bytes:
        text, bound = tag.group(), tag["before"] or tag["after"]
        sign = text[:1]
        if bound is None and sign != b"x":
            line = first_line + piece.count(b"\n", 0, tag.start())
            if sign == b"k":
                fail(line, "'k' needs a bound; expected 'k BOUND LITERALS 0'")
            fail(line, f"'{text.decode()}' must be followed by one integer, which ends the line")
        found.append((sign, float(bound or 0), tag.start()))  # int() refuses very long numbers
        return (b" 0" if tag["after"] else b"").ljust(len(text))

    numbers = _TAG.sub(lift, piece.lower())
    tags = np.zeros(len(found), TAG)
    if found:
        tags["sign"], bounds, tags["place"] = zip(*found, strict=True)
        tags["bound"] = np.clip(bounds, -_HUGE_BOUND, _HUGE_BOUND)
        newlines = np.flatnonzero(np.frombuffer(piece, np.uint8) == ord("\n"))
        tags["line"] = first_line + np.searchsorted(newlines, tags["place"])
    return numbers, tags


def tagged_rows(tags: Array, numbers: Array, open_ends: Array, fail: Fail) -> Array:
    """The row of each tag. `open_ends` are the places where a line ends inside a row."""
    if not len(tags):
        return np.empty(0, np.int64)

    def refuse(wrong: Array, cause: str) -> None:
        if wrong.any():
            fail(int(tags["line"][wrong.argmax()]), cause)

    places, opens_row = tags["place"], np.isin(tags["sign"], (b"x", b"k"))
    zeros = np.flatnonzero(numbers == 0)
    rows = np.searchsorted(zeros, places)
    starts = np.append(0, zeros + 1)[rows]
    refuse(rows == len(zeros), "the constraint has no literals and no 0: the file may be truncated")
    refuse(opens_row & (places != starts), "'x' or 'k' inside a clause; is a closing 0 missing?")
    refuse(np.diff(rows, prepend=-1) == 0, "a constraint takes only one 'x', 'k' or comparison")
    earlier_ends, ends_so_far = np.searchsorted(open_ends, (starts, places), "right")
    refuse(earlier_ends != ends_so_far, "the line before this comparison has no closing 0")
    return rows


def refuse_misplaced_zeros(
    tags: Array, tagged: Array, rows: Rows, zero_lines: Array, declared: int | None, fail: Fail
) -> None:
    """A 0 inside a tagged constraint would split it into two that say something else.

    `zero_lines` has the line of each row's closing 0. If the number of rows is the `declared`
    one, they are taken to be meant as they were split.
    """
    lines, compares = tags["line"], ~np.isin(tags["sign"], (b"x", b"k"))
    follows_zero = (tagged > 0) & (zero_lines[tagged - 1] == lines)
    if (wrong := compares & follows_zero).any():
        cause = "a misplaced 0 stands before the comparison; write the line as in '1 2 3 >= 2'"
        fail(int(lines[wrong.argmax()]), cause)
    if len(rows) == declared:
        return
    following = np.minimum(tagged + 1, len(rows) - 1)
    is_followed = ~np.isin(following, tagged) & (zero_lines[following] == zero_lines[tagged])
    if (wrong := is_followed & (rows.widths[following] > 0)).any():
        fail(int(lines[wrong.argmax()]), "a misplaced 0 ends the constraint before its line does")
    header_counts_all_but_xors = len(rows) - np.count_nonzero(tags["sign"] == b"x") == declared
    if (wrong := rows.widths[tagged] == 0).any() and not header_counts_all_but_xors:
        cause = "the constraint has no literals, and no header counts it; is a 0 misplaced?"
        fail(int(lines[wrong.argmax()]), cause)


def is_bounded(signs: Array) -> Array:
    """Which of these signs tag a cardinality constraint."""
    return np.isin(signs, (b"k", b"<", b">", b"="))


def bounded_tags(tags: Array) -> tuple[Array, Array]:
    """The tag behind each at-most constraint, and a mask of those that say "at least".

    "Exactly b" is "at most b" in its own place, and "at least b" after all the other rows.
    """
    in_place = tags[is_bounded(tags["sign"])]
    limits = np.append(in_place, tags[tags["sign"] == b"="])
    at_least = np.isin(limits["sign"], (b"k", b">"))
    at_least[len(in_place) :] = True
    return limits, at_least


def sort_into_blocks(rows: Rows, plain: Kind, tags: Array, tagged: Array) -> list[Block]:
    """`tagged` has the row of each tag. The other rows are of the kind `plain`."""
    if not len(tags):
        return [Block(plain, rows)]
    signs = np.zeros(len(rows), "S1")
    signs[tagged] = tags["sign"]
    bounded = rows.select(is_bounded(signs)) + rows.select(signs == b"=")
    limits, at_least = bounded_tags(tags)

    # At least b of n literals are true when at most n - b of their negations are.
    literals = np.where(at_least[bounded.row_of_literal], -bounded.literals, bounded.literals)
    bounds = np.where(at_least, bounded.widths - limits["bound"], limits["bound"])
    return [
        Block(plain, rows.select(signs == b"")),
        Block(Kind.XOR, rows.select(signs == b"x")),
        Block(Kind.AT_MOST, Rows(literals, bounded.starts), bounds.clip(-1, MAX_LITERALS)),
    ]
