"""Read DIMACS files as people really have them. docs/input.md states the dialect."""

import numpy as np

from satl0.base.arrays import Array
from satl0.base.deadline import NEVER, Deadline
from satl0.base.errors import OptionError
from satl0.base.opening import DamagedArchive, Source, name_of, open_text
from satl0.formats.matrix import is_matrix
from satl0.formats.scan import MATRIX_GIVEN, Scan
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows


def read(
    path: Source,
    mode: str | None = None,
    *,
    strict: bool = False,
    relaxed: bool = False,
    deadline: Deadline = NEVER,
) -> Formula:
    """Read a plain or compressed DIMACS file: a path, an open file, or "-" for standard input.

    With `mode="1in3"`, or under a `p 1in3` header, each clause means "exactly one of these".
    Oddities are listed in the formula's `warnings`; `strict` makes them errors. `relaxed` accepts
    a file that looks truncated.
    """
    if mode not in (None, "cnf", "1in3"):
        raise OptionError(f"mode must be 'cnf' or '1in3', not {mode!r}")
    if strict and relaxed:
        raise OptionError("--strict and --relaxed contradict each other; choose one")
    scan = _scan(path, deadline)
    header = scan.header
    if header and header.mode == "1in3":
        if mode == "cnf":
            scan.fail(header.line, "the header says 1in3, but the mode is cnf; leave out --mode")
        mode = "1in3"

    rows, warnings = _split_clauses(scan, relaxed)
    kind = {"exactly_one" if mode == "1in3" else "clauses": rows}
    highest = Formula(rows).variables
    if header is None:
        warnings.insert(0, (1, "no 'p cnf' header; the counts come from the clauses"))
    elif highest > header.variables:
        cause = f"{header.variables} variables declared, but variable {highest} occurs"
        warnings.append((header.line, cause))
    if strict and warnings:
        scan.fail(warnings[0][0], f"{warnings[0][1]} (an error under --strict)")
    notes = tuple(f"{scan.name}, line {line}: {cause}" for line, cause in warnings)
    return Formula(**kind, variables=header.variables if header else 0, warnings=notes)


def _scan(source: Source, deadline: Deadline) -> Scan:
    scan = Scan(name_of(source))
    try:
        with open_text(source) as text:
            scan.feed(text, deadline)
    except DamagedArchive as error:
        scan.fail(scan.last_line, error.cause)
    if scan.header is None and scan.count == 0:
        scan.fail(1, "the file is empty: it has no header and no clauses")
    return scan


def _split_clauses(scan: Scan, relaxed: bool) -> tuple[Rows, list[tuple[int, str]]]:
    """Decide where the clauses end. Returns them, with warnings and their lines."""
    warnings: list[tuple[int, str]] = []

    def warn(cause: str) -> None:
        warnings.append((scan.last_line, cause))

    def doubt(cause: str) -> None:
        if not relaxed:
            scan.fail(scan.last_line, f"{cause}; --relaxed reads it as it is")
        warn(cause)

    numbers = np.concatenate(scan.numbers)
    scan.numbers.clear()
    if is_matrix(scan, numbers):
        scan.fail(scan.last_line, MATRIX_GIVEN)
    declared = scan.header.clauses if scan.header else None
    unclosed = len(numbers) > 0 and numbers[-1] != 0
    if unclosed:
        if scan.ends_mid_line:
            doubt("the last clause has neither its 0 nor a newline: the file may be truncated")
        numbers = np.append(numbers, np.int32(0))

    found = len(numbers) - int(np.count_nonzero(numbers))
    breaks = _line_breaks(scan, numbers)
    if len(breaks) and found + len(breaks) == declared:
        warn("closing zeros are missing; each line is read as a clause, which fits the header")
        numbers = np.insert(numbers, breaks, 0)
    elif len(breaks) and declared is None and unclosed:
        doubt("with no header and no closing zeros, a clause can only be guessed to be a line")
        numbers = np.insert(numbers, breaks, 0)
    elif unclosed and not scan.ends_mid_line:
        warn("the last clause has no closing 0")

    ends = np.flatnonzero(numbers == 0)
    ends -= np.arange(len(ends))
    rows = Rows(numbers[numbers != 0], np.concatenate([[0], ends]))
    if declared is not None and len(rows) > declared:
        kept = max(declared, int(np.searchsorted(rows.starts, rows.starts[-1])))
        if kept < len(rows):
            warn("a stray 0 after the declared clauses is not read as an empty clause")
            rows = Rows(rows.literals, rows.starts[: kept + 1])
        if kept > declared:
            warn(f"{declared} clauses declared, {kept} found; all are kept")
    elif declared is not None and len(rows) < declared:
        doubt(f"{declared} clauses declared, {len(rows)} found: the file may be truncated")
    if len(rows) != declared and not rows.widths.all():
        warn(f"clause {rows.widths.argmin() + 1} is empty, so no model exists; is its 0 a slip?")
    return rows, warnings


def _line_breaks(scan: Scan, numbers: Array) -> Array:
    """Where a line ends inside a clause. A 0 that opens the next line closes it in good order."""
    breaks = np.concatenate(scan.open_ends)
    breaks = breaks[np.diff(breaks, prepend=-1) > 0]  # blank lines repeat a place
    return breaks[numbers[breaks] != 0]
