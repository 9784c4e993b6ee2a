"""Lists of literals, stored flat."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from operator import index
from typing import Any

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.formula.limits import MAX_VARIABLES

_ROWS_AT_ONCE = 1 << 14
_LITERALS_SHOWN = 30  # about a line of text


def as_literals(values: object, what: str) -> list[int]:
    """A collection of integers as a list; `what` names it in errors.

    Only the types are judged: whether each integer is a literal of a formula is not.
    """
    return _integers(list(_items(values, what, "a list of literals, such as [1, -2]")), what)


def _items(values: Any, what: str, wanted: str) -> Iterator[Any]:
    """Refuses what Python would iterate into something that the caller didn't mean."""
    if type(values) in (list, tuple):
        return iter(values)
    if isinstance(values, np.ndarray):
        if values.dtype == bool:
            raise _truth_values(what)
        values = values.tolist()
    refusal = f"{what} must be {wanted}, not"
    if isinstance(values, Mapping):
        raise InputError(f"{refusal} a dict or other mapping, whose values would be ignored")
    if isinstance(values, str):
        raise InputError(f"{refusal} a string")
    if isinstance(values, bytes | bytearray):
        raise InputError(f"{refusal} bytes")
    try:
        return iter(values)
    except TypeError:
        kind = "a bare integer" if type(values) is int else type(values).__name__
        raise InputError(f"{refusal} {kind}") from None


def _integers(values: list[Any], what: str) -> list[int]:
    kinds = set(map(type, values))
    if kinds & {bool, np.bool_}:
        raise _truth_values(what)
    try:
        return values if kinds <= {int} else list(map(index, values))
    except TypeError as error:
        raise InputError(f"{what} must hold integer literals: {error}") from None


def _truth_values(what: str) -> InputError:
    return InputError(f"{what} must hold literals, not bools: write 3 for true and -3 for false")


@dataclass(frozen=True, eq=False)
class Rows:
    """Row i is `literals[starts[i]:starts[i + 1]]`. Iterating gives lists of Python integers."""

    literals: Array
    starts: Array

    @classmethod
    def of(cls, rows: Iterable[Iterable[int]], what: str = "clauses") -> "Rows":
        """`what` names the argument in errors."""
        if isinstance(rows, Rows):
            return rows
        if getattr(rows, "atmosts", None) or hasattr(rows, "soft"):  # PySAT's CNFPlus and WCNF
            raise InputError(
                f"soft constraints, or at-most constraints among {what}, are not supported"
            )
        each_row = f"each row of {what}"
        lists = [
            list(_items(row, each_row, "a list of literals"))
            for row in _items(rows, what, "lists of literals, such as [[1, -2], [3]]")
        ]
        too_high = f"a variable is above the limit of {MAX_VARIABLES:,}; renumber them"
        try:
            literals = np.array(_integers(list(chain.from_iterable(lists)), what), np.int64)
        except OverflowError:
            raise InputError(too_high) from None
        if not literals.all():
            raise InputError("0 is no literal: number the variables from 1, with no closing 0")
        if ((literals > MAX_VARIABLES) | (literals < -MAX_VARIABLES)).any():
            raise InputError(too_high)
        return cls.from_widths(literals, np.fromiter(map(len, lists), np.int64))

    @classmethod
    def from_widths(cls, literals: Array, widths: Array) -> "Rows":
        return cls(literals.astype(np.int32, copy=False), np.concatenate([[0], widths.cumsum()]))

    @classmethod
    def from_table(cls, table: Array) -> "Rows":
        """The rows of a two-dimensional array."""
        return cls.from_widths(table.ravel(), np.full(len(table), table.shape[1]))

    @property
    def widths(self) -> Array:
        return np.diff(self.starts)

    @property
    def row_of_literal(self) -> Array:
        return np.repeat(np.arange(len(self)), self.widths)

    @property
    def is_short(self) -> bool:
        """Whether a repr should spell the rows out."""
        return len(self.literals) <= _LITERALS_SHOWN

    def count(self, marked: Array) -> Array:
        """For each row, how many of its literals are marked."""
        return np.diff(np.concatenate([[0], marked.cumsum()])[self.starts])

    def select(self, keep: Array) -> "Rows":
        """The rows that a mask keeps."""
        widths = self.widths
        return Rows.from_widths(self.literals[np.repeat(keep, widths)], widths[keep])

    def take(self, numbers: Array) -> "Rows":
        """The rows of these numbers, in time that is proportional to their size."""
        firsts = self.starts[numbers]
        widths = self.starts[numbers + 1] - firsts
        places = np.repeat(firsts - widths.cumsum() + widths, widths) + np.arange(widths.sum())
        return Rows.from_widths(self.literals[places], widths)

    def filter(self, keep: Array) -> "Rows":
        """All rows, each with the literals that a mask keeps."""
        return Rows.from_widths(self.literals[keep], self.count(keep))

    def table(self, width: int) -> Array:
        """The rows of one width, as a two-dimensional array."""
        return self.literals[self.starts[:-1][self.widths == width, None] + np.arange(width)]

    def packed(self) -> tuple[bytes, bytes]:
        """For a child process: see `satl0.runtime.packing`."""
        return self.literals.tobytes(), self.starts.astype(np.int64).tobytes()

    def __add__(self, other: "Rows") -> "Rows":
        if not (self and other):
            return self or other
        starts = np.concatenate([self.starts, other.starts[1:] + self.starts[-1]])
        return Rows(np.concatenate([self.literals, other.literals]), starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> list[int]:
        row = range(len(self))[row]
        return self.literals[self.starts[row] : self.starts[row + 1]].tolist()

    def __iter__(self) -> Iterator[list[int]]:
        for first in range(0, len(self), _ROWS_AT_ONCE):
            starts = self.starts[first : first + _ROWS_AT_ONCE + 1]
            literals = self.literals[starts[0] : starts[-1]].tolist()
            for start, end in pairwise((starts - starts[0]).tolist()):
                yield literals[start:end]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rows):
            return list(self) == other
        same_shape = np.array_equal(self.starts, other.starts)
        return same_shape and np.array_equal(self.literals, other.literals)

    def __repr__(self) -> str:
        return repr(list(self)) if self.is_short else f"<{len(self):,} rows>"
