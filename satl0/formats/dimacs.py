"""Read DIMACS files as people really have them.

`scan` turns the text into numbers, `tags` handles XOR and cardinality lines, and this module
decides where the rows end. The aim is to accept every oddity that leaves the formula certain, and
never to solve a formula that the author may not have meant. So there are three grades:

- A *warning*, which --strict makes an error. With no header, the counts come from the clauses.
  Clauses and variables beyond the declared numbers are kept. A stray 0 after the declared clauses
  is dropped. If closing zeros are missing and the lines match the header's count, each line is a
  clause. A last clause that ends in a newline but no 0 is closed.
- A *doubt*, which is an error that --relaxed makes a warning: fewer clauses than declared, or a
  last clause with neither a 0 nor a newline, since the file looks truncated; neither a header nor
  closing zeros; an empty clause that no header's count includes.
- An error in any case: an empty file, a bad or second header, clauses after `%`, a word that is no
  integer, a related format (see `foreign`), a 0/1 matrix (see `matrix`), or a damaged archive.

The header counts every constraint, but may leave out all the XOR lines. Such a header can't show
that a truncated file has lost some of them. It may have a third number, as in the Model Counting
Competition's examples, if that is the number of shown variables.
"""

from pathlib import PurePath
from typing import TextIO

import numpy as np

from satl0.base.arrays import Array
from satl0.base.opening import DamagedArchive
from satl0.formats.foreign import IF_DLX, MATRIX_GIVEN, WCNF, not_read
from satl0.formats.lines import RowLines
from satl0.formats.matrix import is_matrix
from satl0.formats.modes import DEFAULT_MODE, MODES
from satl0.formats.scan import Scan
from satl0.formats.table import Reading
from satl0.formats.tags import refuse_misplaced_zeros, sort_into_blocks, tagged_rows
from satl0.formula.blocks import Kind
from satl0.formula.count_comments import CountComments
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows


def read_dimacs(text: TextIO, reading: Reading) -> Formula:
    scan = _scan(text, reading)
    kind = Kind[MODES[_mode(scan, reading.mode)]]
    oddities = _Oddities(scan, reading.relaxed)
    if scan.header is None:
        oddities.warn("no 'p cnf' header; the counts come from the clauses", line=1)
    tags = np.concatenate(scan.tags)
    rows, tagged, added, is_counted = _rows(scan, tags, oddities)
    lines = RowLines(scan.line_starts, rows.starts, added, tags, tagged, kind)
    if len(tags):
        declared = scan.header.clauses if scan.header else None
        refuse_misplaced_zeros(tags, tagged, rows, lines.of_zeros(), declared, scan.fail)
    if not is_counted:
        _doubt_empty_clauses(rows, lines, oddities)

    header = scan.header
    highest = _highest_variable(rows)
    if header and highest > header.variables:
        cause = f"{header.variables} variables declared, but variable {highest} occurs"
        oddities.warn(cause, header.line)
    variables = max(highest, header.variables if header else 0)
    comments = _count_comments(scan, variables)
    warnings = (*oddities.messages(), *comments.oddities)
    reading.refuse_if_strict(warnings)
    return Formula.of_blocks(
        sort_into_blocks(rows, kind, tags, tagged),
        variables,
        warnings,
        shown=comments.shown,
        count_terms=comments.terms,
        origin=lines.origin(),
    )


class _Oddities:
    """What is odd about a file, each with its line: by default the last line with a number."""

    def __init__(self, scan: Scan, relaxed: bool) -> None:
        self._scan, self._relaxed = scan, relaxed
        self._found: list[tuple[int, str]] = []

    def warn(self, cause: str, line: int | None = None) -> None:
        self._found.append((line or self._scan.last_line, cause))

    def doubt(self, cause: str, line: int | None = None) -> None:
        """The formula may not be the one that was meant: an error, unless reading is relaxed."""
        if not self._relaxed:
            remedy = "--relaxed reads it as it is" + ("" if self._scan.header else f"; {IF_DLX}")
            self._scan.fail(line or self._scan.last_line, f"{cause}; {remedy}")
        self.warn(cause, line)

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
    if scan.header is None and ".wcnf" in PurePath(scan.name.lower()).suffixes[-2:]:
        scan.fail(1, not_read(f"by its name {WCNF}"))  # the weights would pass for literals
    return scan


def _count_comments(scan: Scan, variables: int) -> CountComments:
    placed = ((f"{scan.name}, line {line}", text) for line, text in scan.count_comments)
    comments, header = CountComments(placed, variables), scan.header
    for line in scan.trailing_count_comments:
        comments.note_trailing(f"{scan.name}, line {line}")
    if header and header.shown is not None:
        shown = comments.shown
        if shown is None or len(shown) != header.shown:
            cause = "a third number must count the variables of the 'c p show' lines"
            scan.fail(header.line, f"bad header: {cause}; expected 'p cnf VARIABLES CLAUSES'")
    return comments


def _mode(scan: Scan, asked: str | None) -> str:
    """1-in-3 files often say `p cnf` too, so only another header can contradict the user."""
    header = scan.header
    if header is None or header.mode == DEFAULT_MODE:
        return asked or DEFAULT_MODE
    mode = header.mode if header.mode in MODES else DEFAULT_MODE
    if asked not in (None, mode):
        cause = f"the header says {header.mode}, but the mode is {asked}; leave out --mode"
        scan.fail(header.line, cause)
    return mode


def _rows(scan: Scan, tags: Array, oddities: _Oddities) -> tuple[Rows, Array, Array, bool]:
    """Decide where the rows end.

    Also gives each tag's row, the places of the added zeros, and whether a header counts the rows.
    """
    numbers = np.concatenate(scan.numbers)
    scan.numbers.clear()  # frees as much memory as the formula takes
    if not len(tags) and is_matrix(scan, numbers):
        scan.fail(scan.last_line, MATRIX_GIVEN)
    declared = scan.header.clauses if scan.header else None
    xors = int(np.count_nonzero(tags["sign"] == b"x"))
    numbers, added = _with_closing_zeros(numbers, scan, declared, xors, oddities)
    tags["place"] += np.searchsorted(added, tags["place"], "right")
    open_ends = np.concatenate(scan.open_ends)
    open_ends += np.searchsorted(added, open_ends, "right")
    tagged = tagged_rows(tags, numbers, open_ends, scan.fail)

    rows = _split_at_zeros(numbers)
    if declared is not None:
        # The rows up to the last one that is more than a lone 0.
        filled = int(max(np.searchsorted(rows.starts, rows.starts[-1]), tagged.max(initial=-1) + 1))
        if filled - xors <= declared < filled and declared <= len(rows) - xors:
            declared += xors  # this header counts the clauses alone
        rows = _compare_with_header(rows, declared, filled, oddities)
    return rows, tagged, added, len(rows) == declared


def _doubt_empty_clauses(rows: Rows, lines: RowLines, oddities: _Oddities) -> None:
    """One 0 too many makes an empty clause, and with it an UNSAT that nobody meant."""
    if len(empty := np.flatnonzero(rows.widths == 0)):
        cause = f"clause {empty[0] + 1} is empty, so no model exists; is its 0 a slip?"
        oddities.doubt(cause, int(lines.of_zeros()[empty[0]]))


def _with_closing_zeros(
    numbers: Array, scan: Scan, declared: int | None, xors: int, oddities: _Oddities
) -> tuple[Array, Array]:
    """Add the zeros that the file leaves out: the last one, or one at the end of each line.

    Also returns the places where a zero went in between two numbers.
    """
    last_is_open = len(numbers) > 0 and numbers[-1] != 0
    if last_is_open:
        if scan.ends_mid_line:
            oddities.doubt(
                "the last clause has neither its 0 nor a newline: the file may be truncated"
            )
        numbers = np.append(numbers, np.int32(0))

    zeros = len(numbers) - int(np.count_nonzero(numbers))
    breaks = _line_breaks(scan, numbers)
    fitting = () if declared is None else (declared, declared + xors)
    if zeros not in fitting and zeros + len(breaks) in fitting:
        oddities.warn(
            "closing zeros are missing; each line is read as a clause, which fits the header"
        )
        return np.insert(numbers, breaks, 0), breaks
    if len(breaks) and declared is None and last_is_open:
        oddities.doubt(
            "with no header and no closing zeros, a clause can only be guessed to be a line"
        )
        return np.insert(numbers, breaks, 0), breaks
    if last_is_open and not scan.ends_mid_line:
        oddities.warn("the last clause has no closing 0")
    return numbers, breaks[:0]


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


def _compare_with_header(rows: Rows, declared: int, filled: int, oddities: _Oddities) -> Rows:
    """The rows without any empty ones at the end that go beyond the declared number."""
    if len(rows) < declared:
        oddities.doubt(f"{declared} clauses declared, {len(rows)} found: the file may be truncated")
    if len(rows) <= declared:
        return rows
    kept = max(declared, filled)
    if kept < len(rows):
        oddities.warn("a stray 0 after the declared clauses is not read as an empty clause")
        rows = Rows(rows.literals, rows.starts[: kept + 1])
    if kept > declared:
        oddities.warn(f"{declared} clauses declared, {kept} found; all are kept")
    return rows
