"""Read a formula: pick its format, open it, and hand the text to that format's reader."""

from satl0.base.errors import OptionError
from satl0.base.limits import require_truth_value
from satl0.base.opening import Source, name_of, open_text
from satl0.formats.modes import MODES
from satl0.formats.table import (
    DEFAULT_FORMAT,
    FORMATS,
    Reader,
    Reading,
    format_by_suffix,
    refuse_strict_with_relaxed,
    require_format,
)
from satl0.formula.formula import Formula
from satl0.runtime.deadline import NEVER, Deadline


def read(
    path: Source,
    mode: str | None = None,
    *,
    format: str | None = None,
    strict: bool = False,
    relaxed: bool = False,
    deadline: Deadline = NEVER,
) -> Formula:
    """Read a plain or compressed file: a path, an open file, or "-" for standard input.

    `format` is "dimacs" or "dlx". By default a name that ends in `.dlx` is DLX, and others DIMACS.
    With `mode="1in3"`, or under a `p 1in3` header, each clause means "exactly one of these".
    XOR lines (`x`) and cardinality lines (`k`, `<=`, `>=`) keep their meaning in every mode.
    Oddities are listed in the formula's `warnings`; `strict` makes them errors. `relaxed` accepts
    a file that looks truncated, has neither a header nor closing zeros, or has an empty clause
    that no header counts. Any other fault raises InputError, which names the line and the cause.
    An open file is read from where it stands, and stays open.
    """
    reader, reading = reader_for(path, mode, format, strict, relaxed, deadline)
    with open_text(path) as text:
        return reader(text, reading)


def reader_for(
    path: Source,
    mode: str | None,
    format: str | None,
    strict: bool,
    relaxed: bool,
    deadline: Deadline,
) -> tuple[Reader, Reading]:
    """The format's reader, and what to tell it. Bad options are refused."""
    if mode not in (None, *MODES):
        raise OptionError(f"mode must be {' or '.join(map(repr, MODES))}, not {mode!r}")
    require_format(format)
    require_truth_value("strict", strict)
    require_truth_value("relaxed", relaxed)
    refuse_strict_with_relaxed(strict, relaxed)
    name = name_of(path)
    reader = FORMATS[format or format_by_suffix(name) or DEFAULT_FORMAT].reader()
    return reader, Reading(name, mode, strict, relaxed, deadline)
