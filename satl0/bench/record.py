"""One line of results.jsonl."""

import sys
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any

from msgspec import Meta, convert

from satl0.base.stored_fields import LARGEST, require

RECORD_VERSION = 2

# The ranges of stored numbers. None of them holds NaN or infinity.
Whole = Annotated[int, Meta(ge=0)]
Amount = Annotated[float, Meta(ge=0, le=LARGEST)]
Limit = Annotated[float, Meta(ge=0, le=sys.float_info.max)]  # a user may ask for any
_Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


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
    repeat: Whole
    seed: Whole | None  # None if the solver takes no seed
    family: str
    expected: str | None
    time_limit: Limit
    status: Outcome
    seconds: Amount = 0.0
    solve_seconds: Amount | None = None
    witness_seconds: Amount | None = None
    learning_seconds: Amount | None = None
    cpu_seconds: Amount = 0.0
    peak_megabytes: Amount = 0.0
    found_by: str | None = None
    witness_from: str | None = None
    checked_by: tuple[str, ...] = ()
    note: str | None = None
    sha256: str | None = None
    host: str | None = None
    cores: Whole | None = None  # how many the solver was allowed to use
    levels: tuple[dict[str, Any], ...] = ()  # of its curriculum, as in the JSON of `solve`
    columns: dict[str, _Finite] = field(default_factory=dict, hash=False)  # the manifest's numbers
    path: str | None = None  # where the file lay; only the end of it, if no more is known
    mode: str | None = None
    format_version: int = RECORD_VERSION

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Record":
        """Raises ValueError if a field is missing, unknown or damaged."""
        require(stored.keys() <= cls.__annotations__.keys(), "a field is unknown")
        return convert(stored, cls)

    @property
    def key(self) -> tuple[str, str, int]:
        return self.instance, self.solver, self.repeat

    @property
    def answered(self) -> bool:
        return self.status in (Outcome.SAT, Outcome.UNSAT)

    @property
    def taught(self) -> bool:
        """Whether the finder was taught a model that was known before. Such a run never wins."""
        return self.witness_from is not None
