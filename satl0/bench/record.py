"""One line of results.jsonl."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from satl0.base.stored_fields import count, items, limit, mapping, number, text, texts

RECORD_VERSION = 2


def _named_numbers(stored: Any) -> dict[str, float]:
    """Unlike the other numbers of a record, these may be negative, and of any size."""
    largest = sys.float_info.max
    return {name: number(value, -largest, largest) for name, value in mapping(stored).items()}


# How a stored field is checked, by its type.
_READERS: dict[Any, Callable[[Any], Any]] = {
    int: lambda value: count(value, most=math.inf),
    int | None: lambda value: None if value is None else count(value, most=math.inf),
    float: number,
    float | None: lambda value: None if value is None else number(value),
    str: text,
    str | None: lambda value: None if value is None else text(value),
    tuple[str, ...]: texts,
    tuple[dict[str, Any], ...]: lambda levels: tuple(map(mapping, items(levels))),
    dict[str, float]: _named_numbers,
}


class Outcome(StrEnum):
    SAT = "SATISFIABLE"
    UNSAT = "UNSATISFIABLE"
    UNKNOWN = "UNKNOWN"  # the solver gave up
    TIMEOUT = "TIMEOUT"
    OUT_OF_MEMORY = "OUT_OF_MEMORY"
    CRASH = "CRASH"
    UNREADABLE = "UNREADABLE"
    WRONG = "WRONG"


@dataclass(frozen=True)
class Record:
    """`seconds` is the wall time of the whole process. The solver itself reports the next three."""

    instance: str
    solver: str
    repeat: int
    seed: int | None  # None if the solver takes no seed
    family: str
    expected: str | None
    time_limit: float
    status: str
    seconds: float = 0.0
    solve_seconds: float | None = None
    witness_seconds: float | None = None
    learning_seconds: float | None = None
    cpu_seconds: float = 0.0
    peak_megabytes: float = 0.0
    found_by: str | None = None
    witness_from: str | None = None
    checked_by: tuple[str, ...] = ()
    note: str | None = None
    sha256: str | None = None
    host: str | None = None
    cores: int | None = None  # how many the solver was allowed to use
    levels: tuple[dict[str, Any], ...] = ()  # of its curriculum, as in the JSON of `solve`
    columns: dict[str, float] = field(default_factory=dict, hash=False)  # the manifest's numbers
    path: str | None = None  # where the file lay; only the end of it, if no more is known
    mode: str | None = None
    format_version: int = RECORD_VERSION

    @classmethod
    def from_stored(cls, stored: dict[str, Any], version: int) -> "Record":
        """Raises ValueError, KeyError or TypeError if a field is missing, unknown or damaged."""
        readers = {each.name: _READERS[each.type] for each in fields(cls)}
        readers |= {"status": Outcome, "time_limit": limit}
        return cls(**{name: readers[name](value) for name, value in stored.items()})

    @property
    def key(self) -> tuple[str, str, int]:
        return self.instance, self.solver, self.repeat

    @property
    def answered(self) -> bool:
        return self.status in (Outcome.SAT, Outcome.UNSAT)

    @property
    def taught(self) -> bool:
        """Someone else knew the model first, so this run can be nobody's win."""
        return self.witness_from is not None
