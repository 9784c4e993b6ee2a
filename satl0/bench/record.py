"""One line of results.jsonl."""

from dataclasses import dataclass
from enum import StrEnum

FORMAT_VERSION = 1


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
    seed: int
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
    format_version: int = FORMAT_VERSION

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
