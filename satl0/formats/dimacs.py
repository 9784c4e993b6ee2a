"""Read DIMACS files as people really have them. docs/input.md states the dialect."""

from typing import TextIO

import numpy as np

from satl0.base.arrays import Array
from satl0.base.opening import DamagedArchive
from satl0.formats.matrix import is_matrix
from satl0.formats.modes import DEFAULT_MODE, MODES
from satl0.formats.scan import MATRIX_GIVEN, Scan
from satl0.formats.table import Reading
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows


def read_dimacs(text: TextIO, reading: Reading) -> Formula:
    scan = _scan(text, reading)
    kind = Kind[MODES[_mode(scan, reading.mode)]]
    oddities = _Oddities(scan, reading.relaxed)
    if scan.header is None:
        oddities.warn("no 'p cnf' header; the counts come from the clauses", line=1)
    rows = _rows(scan, oddities)

    header = scan.header
    if header and (highest := _highest_variable(rows)) > header.variables:
        cause = f"{header.variables} variables declared, but variable {highest} occurs"
        oddities.warn(cause, header.line)
    if reading.strict:
        oddities.refuse_any()
    variables = header.variables if header else 0
    return Formula.of_blocks([Block(kind, rows)], variables, oddities.messages())


class _Oddities:
    """What is odd about a file, each with its line. By default that is the last one of numbers."""

    def __init__(self, scan: Scan, relaxed: bool) -> None:
        self._scan, self._relaxed = scan, relaxed
        self._found: list[tuple[int, str]] = []

    def warn(self, cause: str, line: int | None = None) -> None:
        self._found.append((line or self._scan.last_line, cause))

    def doubt(self, cause: str) -> None:
        """The formula may not be the one that was meant: an error, unless reading is relaxed."""
        if not self._relaxed:
            self._scan.fail(self._scan.last_line, f"{cause}; --relaxed reads it as it is")
        self.warn(cause)

    def refuse_any(self) -> None:
        if self._found:
            line, cause = self._found[0]
            self._scan.fail(line, f"{cause} (an error under --strict)")

    def messages(self) -> tuple[str, ...]:
        return tuple(f"{self._scan.name}, line {line}: {cause}" for line, cause in self._found)


def _scan(text: TextIO, reading: Reading) -> Scan:
    scan = Scan(reading.name)
    try:
        scan.feed(text, reading.deadline)
    except DamagedArchive as error:
        scan.fail(scan.last_line, error.cause)
    if scan.header is None and scan.count == 0:
        scan.fail(1, "the file is empty: it has no header and no clauses")
    return scan


def _mode(scan: Scan, asked: str | None) -> str:
    """Files of every mode come headed `p cnf`, so only another header overrules the user."""
    header = scan.header
    if header is None or header.mode == DEFAULT_MODE:
        return asked or DEFAULT_MODE
    if asked not in (None, header.mode):
        cause = f"the header says {header.mode}, but the mode is {asked}; leave out --mode"
        scan.fail(header.line, cause)
    return header.mode


def _rows(scan: Scan, oddities: _Oddities) -> Rows:
    """Decide where the clauses end."""
    numbers = np.concatenate(scan.numbers)
    scan.numbers.clear()  # frees as much memory as the formula takes
    if is_matrix(scan, numbers):
        scan.fail(scan.last_line, MATRIX_GIVEN)
    declared = scan.header.clauses if scan.header else None
    numbers = _with_closing_zeros(numbers, scan, declared, oddities)
    rows = _split_at_zeros(numbers)
    if declared is not None:
        rows = _compare_with_header(rows, declared, oddities)
    if len(rows) != declared and not rows.widths.all():
        first_empty = rows.widths.argmin() + 1
        oddities.warn(f"clause {first_empty} is empty, so no model exists; is its 0 a slip?")
    return rows


def _with_closing_zeros(
    numbers: Array, scan: Scan, declared: int | None, oddities: _Oddities
) -> Array:
    """Add the zeros that the file leaves out: the last one, or one at the end of each line."""
    last_is_open = len(numbers) > 0 and numbers[-1] != 0
    if last_is_open:
        if scan.ends_mid_line:
            oddities.doubt(
                "the last clause has neither its 0 nor a newline: the file may be truncated"
            )
        numbers = np.append(numbers, np.int32(0))

    zeros = len(numbers) - int(np.count_nonzero(numbers))
    breaks = _line_breaks(scan, numbers)
    if len(breaks) and zeros + len(breaks) == declared:
        oddities.warn(
            "closing zeros are missing; each line is read as a clause, which fits the header"
        )
        return np.insert(numbers, breaks, 0)
    if len(breaks) and declared is None and last_is_open:
        oddities.doubt(
            "with no header and no closing zeros, a clause can only be guessed to be a line"
        )
        return np.insert(numbers, breaks, 0)
    if last_is_open and not scan.ends_mid_line:
        oddities.warn("the last clause has no closing 0")
    return numbers


def _line_breaks(scan: Scan, numbers: Array) -> Array:
    """Where a line ends inside a clause. A 0 that opens the next line closes it in good order."""
    breaks = np.concatenate(scan.open_ends)
    breaks = breaks[np.diff(breaks, prepend=-1) > 0]  # blank lines repeat a place
    return breaks[numbers[breaks] != 0]


def _highest_variable(rows: Rows) -> int:
    return max(int(rows.literals.max(initial=0)), -int(rows.literals.min(initial=0)))


def _split_at_zeros(numbers: Array) -> Rows:
    ends = np.flatnonzero(numbers == 0)
    ends -= np.arange(len(ends))  # each moves up by the zeros before it, which are taken out
    return Rows(numbers[numbers != 0], np.concatenate([[0], ends]))


def _compare_with_header(rows: Rows, declared: int, oddities: _Oddities) -> Rows:
    """The rows without any empty ones at the end that go beyond the declared number."""
    if len(rows) < declared:
        oddities.doubt(f"{declared} clauses declared, {len(rows)} found: the file may be truncated")
    if len(rows) <= declared:
        return rows
    rows_up_to_last_literal = int(np.searchsorted(rows.starts, rows.starts[-1]))
    kept = max(declared, rows_up_to_last_literal)
    if kept < len(rows):
        oddities.warn("a stray 0 after the declared clauses is not read as an empty clause")
        rows = Rows(rows.literals, rows.starts[: kept + 1])
    if kept > declared:
        oddities.warn(f"{declared} clauses declared, {kept} found; all are kept")
    return rows
