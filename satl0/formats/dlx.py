"""Read Knuth's DLX files: exact cover with secondary items and colours. See docs/input.md."""

import re
from typing import TextIO

from satl0.base.errors import InputError
from satl0.formats.dlx_dialects import (
    Line,
    ends_options_with_semicolons,
    other_dialect,
    without_slash_comments,
)
from satl0.formats.table import Reading
from satl0.formula import limits
from satl0.formula.covering import cover_blocks
from satl0.formula.formula import Formula
from satl0.formula.names import Names

_LINES_BETWEEN_CLOCKS = 1024
# As Knuth writes it, and as miniexact does.
_MULTIPLICITY = re.compile(r"(?<!\S)(?:[0-9]+(?::[0-9]+)?\|\S+|[^\s:]+:[0-9]+;[0-9]+)")
_NOT_TEXT = "binary data, or text that is not UTF-8; save the file as plain UTF-8 text"


class DlxNames(Names):
    """The names in a DLX file: each option's label is its text."""


def read_dlx(text: TextIO, reading: Reading) -> Formula:
    if reading.mode not in (None, "1in3"):
        raise InputError(f"{reading.name}: a DLX file has no mode {reading.mode}; leave out --mode")
    lines = _lines(text, reading)
    if not lines:
        raise InputError(f"{reading.name}, line 1: the file is empty: it has no line of items")

    def place(option: int | None) -> str:
        return f"{reading.name}, line {lines[0 if option is None else option + 1].number}"

    def refuse_other_dialects() -> None:
        if found := other_dialect(lines):
            raise InputError(f"{reading.name}, line {found[0]}: {found[1]}") from None

    item_words, *options = (line.words for line in lines)
    texts = tuple(map(" ".join, options))
    try:
        primary, secondary = _items(" ".join(item_words), place(None))
        blocks, items, warnings = cover_blocks(options, primary, secondary, place)
    except InputError:
        refuse_other_dialects()
        raise
    if warnings or ends_options_with_semicolons(lines):
        refuse_other_dialects()
    if reading.strict and warnings:
        raise InputError(f"{warnings[0]} (an error under --strict)")
    return Formula.of_blocks(blocks, len(options), warnings, names=DlxNames(texts, items))


def _lines(text: TextIO, reading: Reading) -> list[Line]:
    """Those that are not blank, without their comments."""
    lines: list[Line] = []
    number, room, has_slashes, has_lost_bytes = 0, limits.MAX_BYTES, False, False
    while line := text.readline(room + 1):
        number, room = number + 1, room - len(line)
        if number % _LINES_BETWEEN_CLOCKS == 1:
            reading.deadline.check()
        if room < 0:
            cause = f"above the limit of {limits.MAX_BYTES:,} unpacked bytes"
            raise InputError(f"{reading.name}, line {number}: {cause}")
        if (words := line.split()) and not words[0].startswith("|"):
            if "\0" in line:
                raise InputError(f"{reading.name}, line {number}: {_NOT_TEXT}")
            has_slashes |= "//" in line
            has_lost_bytes |= "\ufffd" in line
            lines.append(Line(number, words))
    if has_slashes:
        lines = without_slash_comments(lines)
    # Two names might differ only in the lost bytes. A comment may be in any encoding.
    for number, words in lines if has_lost_bytes else ():
        if "\ufffd" in "".join(words):
            raise InputError(f"{reading.name}, line {number}: {_NOT_TEXT}")
    return lines


def _items(line: str, place: str) -> tuple[list[str], list[str]]:
    """The primary items and the secondary ones."""
    primary, _, secondary = line.partition("|")
    if found := _MULTIPLICITY.search(line):
        cause = f"{found[0]!r} gives an item a multiplicity (MCC), which satl0 does not read"
    elif "|" in secondary:
        cause = "a second '|'; one stands between the primary and the secondary items"
    elif ":" in line:
        cause = "the first line lists the items, and an item's name can't hold ':'"
    else:
        return primary.split(), secondary.split()
    raise InputError(f"{place}: {cause}")
