"""MANIFEST.tsv: what is known about the instances in a folder and below it."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from satl0.errors import InputError
from satl0.files import whole_file

NAME = "MANIFEST.tsv"
_EXPECTED = {"SAT": "SAT", "SATISFIABLE": "SAT", "UNSAT": "UNSAT", "UNSATISFIABLE": "UNSAT"}


@dataclass(frozen=True)
class Entry:
    mode: str | None = None
    expected: str | None = None  # SAT or UNSAT


def entries(folder: Path) -> dict[Path, Entry]:
    """By each instance's path; empty if the folder has no manifest."""
    known = {}
    for row in _rows(folder):
        mode, expected = row.get("mode", "").lower(), row.get("expected", "").upper()
        if mode not in ("", "cnf", "1in3") or expected not in ("", "UNKNOWN", *_EXPECTED):
            raise InputError(
                f"{folder / NAME}, {row['path']}: mode must be cnf or 1in3, "
                "and expected SAT, UNSAT or unknown"
            )
        known[folder / row["path"]] = Entry(mode or None, _EXPECTED.get(expected))
    return known


def update(folder: Path, new: dict[str, Entry]) -> None:
    """Add or replace entries, and keep the other rows and columns."""
    rows = {row["path"]: row for row in _rows(folder)}
    for path, entry in new.items():
        rows[path] = {
            "path": path,
            "mode": entry.mode or "",
            "expected": entry.expected or "unknown",
        }
    text, columns = io.StringIO(), dict.fromkeys(key for row in rows.values() for key in row)
    writer = csv.DictWriter(text, list(columns), delimiter="\t", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows.values())
    with whole_file(folder / NAME) as file:
        file.write(text.getvalue().encode())


def _rows(folder: Path) -> list[dict[str, str]]:
    if not (folder / NAME).is_file():
        return []
    with open(folder / NAME, newline="", encoding="utf-8-sig", errors="replace") as file:
        table = [[cell.strip() for cell in row] for row in csv.reader(file, delimiter="\t")]
    heads, *rows = [row for row in table if any(row)] or [["path"]]
    heads = [head.lower() for head in heads]
    if "path" not in heads:
        raise InputError(f"{folder / NAME} needs a first line: path, mode, expected, with tabs")
    return [dict(zip(heads, row + [""] * len(heads), strict=False)) for row in rows]
