"""MANIFEST.tsv: what is known about the instances in a folder and below it.

The first line names the columns, in any order and letter case. `path` is relative to the manifest's
folder, `mode` is one of MODES, and `expected` is SAT, UNSAT or unknown. Only `path` is required.
A finite number in any other column is stored with each benchmark run of that instance, under the
column's name in lower case. For each file, the nearest manifest above it that lists it counts.

Tabs alone separate the cells, and line ends the rows, so a quote in a note is plain text. Quotes
round a whole cell, as a spreadsheet may write them, are taken off.
"""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path

from satl0.base.errors import InputError
from satl0.base.files import whole_file
from satl0.base.opening import open_text
from satl0.formats.modes import MODES

NAME = "MANIFEST.tsv"
_COLUMNS = ("path", "mode", "expected")
_EXPECTED = {"SAT": "SAT", "SATISFIABLE": "SAT", "UNSAT": "UNSAT", "UNSATISFIABLE": "UNSAT"}
_KEEP_BYTES = "surrogateescape"  # so that notes in any encoding survive an update


@dataclass(frozen=True)
class Entry:
    mode: str | None = None
    expected: str | None = None  # SAT or UNSAT
    columns: dict[str, float] = field(default_factory=dict)  # its other cells that hold a number


def entries(folder: Path) -> dict[Path, Entry]:
    """By each instance's path; empty if the folder has no manifest."""
    known = {}
    heads, *rows = _table(folder)
    for cells in rows:
        row = dict(zip(_names(heads), cells, strict=False))
        mode, expected = (
            _value(row.get("mode", "")).lower(),
            _value(row.get("expected", "")).upper(),
        )
        if mode not in ("", *MODES) or expected not in ("", "UNKNOWN", *_EXPECTED):
            raise InputError(
                f"{folder / NAME}, {row.get('path', '')}: mode must be {' or '.join(MODES)}, "
                "and expected SAT, UNSAT or unknown"
            )
        entry = Entry(mode or None, _EXPECTED.get(expected), _numbers(row))
        known[_file(folder, row.get("path", ""))] = entry
    return known


def _numbers(row: dict[str, str]) -> dict[str, float]:
    numbers = {}
    for name, cell in row.items():
        try:
            value = float(_value(cell))
        except ValueError:
            continue
        if name not in ("", *_COLUMNS) and math.isfinite(value):
            numbers[name] = value
    return numbers


def update(folder: Path, new: dict[str, Entry]) -> None:
    """Add or replace entries. Every other cell stays as it is."""
    table = _table(folder)
    heads = table[0]
    _pad(heads, max(map(len, table)))  # a new column must not claim cells that have no heading
    numeric = dict.fromkeys(name for entry in new.values() for name in entry.columns)
    heads += [column for column in (*_COLUMNS, *numeric) if column not in _names(heads)]
    place = {name: number for number, name in enumerate(_names(heads))}
    rows_of: dict[Path, list[list[str]]] = {}
    for row in table[1:]:
        _pad(row, len(heads))
        rows_of.setdefault(_file(folder, row[place["path"]]), []).append(row)

    for path, entry in new.items():
        if set(path) & set("\t\r\n"):
            raise InputError(f"{folder / NAME} cannot list {path!r}: it has a tab or a line end")
        rows = rows_of.get(_file(folder, path))
        if rows is None:
            rows = [[""] * len(heads)]
            rows[0][place["path"]] = path
            table += rows
        for row in rows:
            row[place["mode"]] = entry.mode or ""
            row[place["expected"]] = entry.expected or "unknown"
            for name, value in entry.columns.items():
                row[place[name]] = str(value)
    text = "".join("\t".join(row) + "\n" for row in table)
    with whole_file(folder / NAME) as file:
        file.write(text.encode(errors=_KEEP_BYTES))


def _table(folder: Path) -> list[list[str]]:
    """The cells as they are written, with the headings first."""
    table = []
    if os.path.isfile(folder / NAME):
        with open_text(folder / NAME, _KEEP_BYTES) as file:
            table = [line.rstrip("\n").split("\t") for line in file if line.strip()]
    if table and "\0" in table[0][0]:
        raise InputError(f"{folder / NAME} is UTF-16 or binary data; save it as UTF-8 text")
    if table and "path" not in _names(table[0]):
        raise InputError(f"{folder / NAME} needs a first line: path, mode, expected, with tabs")
    return table or [list(_COLUMNS)]


def _names(heads: list[str]) -> list[str]:
    return [_value(head).lower() for head in heads]


def _value(cell: str) -> str:
    """Without the spaces, or the pair of quotes, that a spreadsheet may put round a whole cell."""
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"').strip()
    return cell


def _file(folder: Path, cell: str) -> Path:
    as_written = folder / cell.strip()
    path = as_written if os.path.lexists(as_written) else folder / _value(cell)
    return Path(os.path.normpath(path))


def _pad(row: list[str], width: int) -> None:
    row += [""] * (width - len(row))
