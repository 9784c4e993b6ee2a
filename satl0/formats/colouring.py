"""Read the colouring in a program's output.

It may be the text or JSON of `satl0 colour`, DIMACS lines `l VERTEX COLOUR`, or a colour for each
vertex as bare integers. Colours are any integers from 0. The output may also state a number of
colours, as an upper bound, as the number allowed or used, or on an `s col` line. `satl0 check`
finds a colouring invalid if it uses more than that.
"""

import re
from typing import Any, NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.base.strict_json import parse_json
from satl0.formats.foreign import shortened

_NUMBER = r"[0-9]{1,18}"
_LABEL = re.compile(rf"l\s+({_NUMBER})\s+({_NUMBER})", re.IGNORECASE)
_BARE = re.compile(rf"(?:{_NUMBER}(?:[\s,]+|$))++")
# As DIMACS states the number of colours, and as `satl0 colour` does.
_CLAIM = re.compile(rf"(?:s\s+col|c (?:upper bound|colours allowed|colours used):)\s+({_NUMBER})\b")
_REMARK = re.compile(r"c|[sb]\s|$", re.IGNORECASE)  # `b` has DIMACS's lower bound
_EXPECTED = "expected lines such as 'l VERTEX COLOUR', or a colour for each vertex, from 0 or 1"


class ListedColouring(NamedTuple):
    """`vertices` count from 1, and are None if the `colours` are simply in the vertices' order.
    `claimed` is the lowest number of colours that the output states, if it states any."""

    vertices: Array | None
    colours: Array
    claimed: int | None


def parse_colouring(text: str, name: str) -> ListedColouring:
    """From DIMACS `l` lines, bare integers, or the JSON of `satl0 colour`."""
    if "\0" in text:
        raise InputError(f"{name} is binary data or UTF-16; save it as plain UTF-8 text")
    if text.lstrip().startswith("{"):
        return _parse_json(text, name)
    labels: list[int] = []
    bare: list[int] = []
    claims: list[int] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        if (label := _LABEL.fullmatch(line)) and not bare:
            labels += map(int, label.groups())
        elif _BARE.fullmatch(line) and not labels:
            bare += map(int, line.replace(",", " ").split())
        elif claim := _CLAIM.match(line):
            claims.append(int(claim[1]))
        elif not _REMARK.match(line):
            raise InputError(f"{name}, line {number}: cannot read {shortened(line)!r}; {_EXPECTED}")
    claimed = min(claims, default=None)
    if bare:
        return ListedColouring(None, np.array(bare, np.int64), claimed)
    if not labels and 0 not in claims:  # a graph without vertices has an empty colouring
        status = re.search(r"^s (UNSATISFIABLE|UNKNOWN)", text, re.MULTILINE)
        says = f"says {status[1]}, and " if status else ""
        raise InputError(f"{name} {says}holds no colouring; {_EXPECTED}")
    vertices, colours = np.array(labels, np.int64).reshape(-1, 2).T
    return ListedColouring(vertices, colours, claimed)


def _parse_json(text: str, name: str) -> ListedColouring:
    try:
        answer = parse_json(text)
    except ValueError as error:
        raise InputError(f"{name} holds no colouring, as its JSON is damaged ({error})") from None
    colouring = answer.get("colouring")
    if colouring is None:
        raise InputError(f'{name} holds no colouring; expected the JSON of "satl0 colour --json"')
    if not (
        isinstance(colouring, dict)
        and all(re.fullmatch(_NUMBER, vertex) for vertex in colouring)
        and all(map(_is_number, colouring.values()))
    ):
        raise InputError(f'{name}: "colouring" must give each vertex number a whole number')
    claims = [answer[field] for field in ("upper", "colours") if answer.get(field) is not None]
    if not all(map(_is_number, claims)):
        raise InputError(f'{name}: "upper" and "colours" must be whole numbers, or null')
    vertices = np.array(list(map(int, colouring)), np.int64)
    colours = np.array(list(colouring.values()), np.int64)
    return ListedColouring(vertices, colours, min(claims, default=None))


def _is_number(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**63
