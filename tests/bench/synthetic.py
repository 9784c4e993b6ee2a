"""Records for the tests of scores and reports, made without running a solver."""

from satl0.bench.record import Outcome
from tests.bench import fakes

AWKWARD_NAMES = [
    "a_b&c%d$e#f",
    "{g}~h^i\\j<k>l|m",
    "[first] --x",
    '*star* `q` "it\'s"',
    "Gödel ąðß «λ» 数",
]


def record(instance, solver, seconds, status=Outcome.SAT, family="f", **fields):
    """A SAT answer is checked, unless `checked_by` is given as empty."""
    fields.setdefault("checked_by", ("checker",) if status == Outcome.SAT else ())
    return fakes.record(instance, solver, seconds, status, family, **fields)
