"""What a run concluded, and why it stopped early. Code decides by these, never by a sentence."""

from enum import StrEnum


class Status(StrEnum):
    SAT = "SATISFIABLE"
    UNSAT = "UNSATISFIABLE"
    UNKNOWN = "UNKNOWN"


class Stop(StrEnum):
    """Why a run ended before it had done all that was asked."""

    TIME_LIMIT = "time_limit"
    MEMORY_LIMIT = "memory_limit"
    SIZE_LIMIT = "size_limit"  # a step was left out, because the formula is too large for it
    INTERRUPT = "interrupt"
    CRASH = "crash"
    GAVE_UP = "gave_up"  # an incomplete method ran out of ideas
    FAILED_CHECK = "failed_check"


# For the stops that need no further explanation.
REASONS = {
    Stop.TIME_LIMIT: "the time limit was reached",
    Stop.MEMORY_LIMIT: "out of memory",
    Stop.INTERRUPT: "interrupted",
}
