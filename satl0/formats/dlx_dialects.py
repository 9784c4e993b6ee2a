"""Tell Knuth's DLX from what looks like it: other programs' comments, formats and extensions.

Almost any text is valid DLX, since any word may name an item. A comment or a foreign header that is
taken for the line of items gives items that no option has, and so a false "no cover exists".

So these are errors: a DIMACS header; miniexact's own formats (items in `< >`, options that end in
`;`, or `p xc`); a mistyped multiplicity such as `2-3|item`; an option's cost; and a primary item
that starts with one of _OTHER_COMMENTS, when no option has any such item. An item's name may start
with `//` only if an option has it and no later line has a `//` comment.
"""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from satl0.formats.dlx_items import bad_multiplicity, without_multiplicities
from satl0.formats.foreign import MINIEXACT_BRACKETS, other_format

_COMMENT = "//"
_OTHER_COMMENTS = ("#", "%", "/", ";", "--")
_DIMACS_HEADER = re.compile(r"p (cnf\+?|1in3|knf|xnf)( [0-9]+){2,3}", re.IGNORECASE)
_FOREIGN_HEADER = re.compile(r"p \w+( -?[0-9]+)+", re.IGNORECASE)
_LIKE_BOUNDS = re.compile(r"[-+(\[]?[0-9][-0-9.,:;*)\]]*")
_COST = re.compile(r"[|$][0-9]+")


class Line(NamedTuple):
    number: int
    words: list[str]


def without_slash_comments(lines: list[Line]) -> list[Line]:
    """`//` starts a comment, unless the file makes full sense with it as part of an item's name."""
    if _names_items_with_slashes(lines):
        return lines
    lines = list(dropwhile(lambda line: line.words[0].startswith(_COMMENT), lines))
    if not lines or _names_items_with_slashes(lines):
        return lines
    cut = (
        Line(number, list(takewhile(lambda word: not word.startswith(_COMMENT), words)))
        for number, words in lines
    )
    return [line for line in cut if line.words]


def _names_items_with_slashes(lines: list[Line]) -> bool:
    listed = set(_listed(lines))
    slashed = {item for item in listed if item.startswith(_COMMENT)}
    if not slashed or _COMMENT in slashed:  # alone, it is no name
        return False
    named = _named(lines)
    return named <= listed and not named.isdisjoint(slashed)


def is_read_as_written(texts: list[str]) -> bool:
    """Whether these lines would neither lose a name as a comment, nor pass for another dialect."""
    lines = [Line(number, text.split()) for number, text in enumerate(texts, 1)]
    return without_slash_comments(lines) == lines and other_dialect(lines) is None


def ends_options_with_semicolons(lines: list[Line]) -> bool:
    return len(lines) > 1 and all(line.words[-1].endswith(";") for line in lines[1:])


def other_dialect(lines: list[Line]) -> tuple[int, str] | None:
    """A line and a cause, for a file that is faulty or has no cover because it isn't plain DLX."""
    (first, listed), named = (lines[0].number, _listed(lines)), _named(lines)
    for number, words in lines:
        if words[0] in ("p", "P") and (cause := _header_cause(" ".join(words))):
            return number, cause
    if listed[0].startswith("<") and listed[0] not in named:
        return first, MINIEXACT_BRACKETS
    if ends_options_with_semicolons(lines):
        cause = (
            "the options end in ';', as in miniexact's own format; in DLX they end with the line"
        )
        return lines[1].number, cause
    item_line = without_multiplicities(lines[0].words)
    if mistyped := _mistyped_multiplicity(item_line, named):
        return first, bad_multiplicity(mistyped)
    primary = item_line.partition("|")[0].split()
    for mark in _OTHER_COMMENTS:
        marked = [item for item in primary if item.startswith(mark)]
        # A second comment line would pass for an option that names the first one's mark.
        is_repeated = len(lines) > 1 and lines[1].words[0] == listed[0] and not named <= {*listed}
        if marked and (named.isdisjoint(marked) or (is_repeated and marked[0] == listed[0])):
            return first, f"comments start with | or //, and not with {mark}"
    for number, words in lines[1:]:
        if _COST.fullmatch(words[-1]) and words[-1] not in listed:
            return number, f"{words[-1]!r} gives an option a cost, which satl0 does not read"
    return None


def _mistyped_multiplicity(line: str, named: set[str]) -> str | None:
    """Such as `2-3|item` or `2 | item`, whose bar would be taken to start the secondary items."""
    found = re.search(rf"(?<!\S)({_LIKE_BOUNDS.pattern})( ?)\| ?\S*", line)
    if not found or found[1] in named:
        return None
    # Where items have names such as `7` or `7,7`, the last before the bar may just have no option.
    return None if found[2] and any(map(_LIKE_BOUNDS.fullmatch, named)) else found[0]


def _header_cause(line: str) -> str | None:
    if _DIMACS_HEADER.fullmatch(line):
        return "this is DIMACS, not DLX; add --format dimacs"
    return other_format(line) if _FOREIGN_HEADER.fullmatch(line) else None


def _listed(lines: list[Line]) -> list[str]:
    """The items of the first line."""
    return without_multiplicities(lines[0].words).replace("|", " ").split()


def _named(lines: list[Line]) -> set[str]:
    """The items of the options."""
    return {word.partition(":")[0] for word in {word for line in lines[1:] for word in line.words}}
