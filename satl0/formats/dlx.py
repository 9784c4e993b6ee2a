"""Read Knuth's DLX files: exact cover with secondary items and colours. See docs/input.md."""

import re
from collections.abc import Iterator
from typing import TextIO

from satl0.base.errors import InputError
from satl0.formats.table import Reading
from satl0.formula import limits
from satl0.formula.covering import cover_blocks
from satl0.formula.formula import Formula
from satl0.formula.names import Names

_LINES_BETWEEN_CLOCKS = 1024
_MULTIPLICITY = re.compile(r"(?<!\S)[0-9]+(?::[0-9]+)?\|\S+")
_DIMACS_HEADER = re.compile(r"p (cnf\+?|1in3|knf|xnf) [0-9]+ [0-9]+", re.IGNORECASE)


class DlxNames(Names):
    """The names in a DLX file: each option's label is its text."""


def read_dlx(text: TextIO, reading: Reading) -> Formula:
    if reading.mode not in (None, "1in3"):
        raise InputError(f"{reading.name}: a DLX file has no mode {reading.mode}; leave out --mode")
    lines = list(_lines(text, reading))
    if not lines:
        raise InputError(f"{reading.name}, line 1: the file is empty: it has no line of items")

    def place(option: int | None) -> str:
        number, _ = lines[0 if option is None else option + 1]
        return f"{reading.name}, line {number}"

    item_words, *options = (words for _, words in lines)
    texts = tuple(map(" ".join, options))
    try:
        primary, secondary = _items(" ".join(item_words), place(None))
        blocks, items, warnings = cover_blocks(options, primary, secondary, place)
    except InputError:
        if any(map(_DIMACS_HEADER.fullmatch, [" ".join(item_words), *texts])):
            raise InputError(f"{reading.name} is DIMACS, not DLX; add --format dimacs") from None
        if item_words[0].startswith("#"):
            raise InputError(f"{place(None)}: comments start with |, and not with #") from None
        raise
    if reading.strict and warnings:
        raise InputError(f"{warnings[0]} (an error under --strict)")
    return Formula.of_blocks(blocks, len(options), warnings, names=DlxNames(texts, items))


def _lines(text: TextIO, reading: Reading) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that is neither blank nor a comment."""
    number, room = 0, limits.MAX_BYTES
    while line := text.readline(room + 1):
        number, room = number + 1, room - len(line)
        if number % _LINES_BETWEEN_CLOCKS == 1:
            reading.deadline.check()
        words = line.split()
        if room < 0:
            cause = f"above the limit of {limits.MAX_BYTES:,} unpacked bytes"
        elif not words or words[0].startswith("|"):
            continue
        elif "\0" in line or "\ufffd" in line:  # two names might differ only in the lost bytes
            cause = "binary data, or text that is not UTF-8; save the file as plain UTF-8 text"
        else:
            yield number, words
            continue
        raise InputError(f"{reading.name}, line {number}: {cause}")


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
