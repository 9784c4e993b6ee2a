"""Read Knuth's DLX files: exact cover with colours and multiplicities.

A line that starts with `|` is a comment, and a word that starts with `//` begins one, as in
xcover's files. The first other line lists the items (see `dlx_items`). Each further line is an
option, in which `item:colour` colours a secondary item. Option i, from 1, becomes variable i.
Names and colours are UTF-8 text without spaces, and an item's name has no `:` or `|`. The format
has no counts, so a truncated file can't be recognised.

An unknown or repeated item and a colour on a primary item are errors. A primary item that too few
options have, and an option without a primary item, give warnings. After an error or a warning,
`dlx_dialects` looks for a likelier cause, such as another program's format.
"""

from dataclasses import dataclass
from typing import TextIO

from satl0.base.errors import InputError
from satl0.formats.dlx_dialects import (
    Line,
    ends_options_with_semicolons,
    other_dialect,
    without_slash_comments,
)
from satl0.formats.dlx_items import ItemLine, read_item_line
from satl0.formats.table import Reading
from satl0.formula import limits
from satl0.formula.covering import cover_blocks
from satl0.formula.formula import Formula
from satl0.formula.names import Names

_LINES_BETWEEN_CLOCKS = 1024
_NOT_TEXT = "binary data, or text that is not UTF-8; save the file as plain UTF-8 text"


@dataclass(frozen=True, kw_only=True)
class DlxNames(Names):
    """The names in a DLX file: each option's label is its text."""

    item_line: ItemLine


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
        item_line = read_item_line(item_words, place(None))
        blocks, items, warnings = cover_blocks(options, *item_line, place)
    except InputError:
        refuse_other_dialects()
        raise
    if warnings or ends_options_with_semicolons(lines):
        refuse_other_dialects()
    reading.refuse_if_strict(warnings)
    names = DlxNames(texts, items, item_line.multiplicities, item_line=item_line)
    return Formula.of_blocks(blocks, len(options), warnings, names=names)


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
