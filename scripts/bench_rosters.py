"""Tight rosters under each of CardEnc's encodings, beside PySAT's solvers and CP-SAT.

Usage: python -m scripts.bench_rosters

The peers also get the native bounds, which are their best form. The last table times the search for
encodings alone, on ever larger rosters.
"""

import tempfile
from pathlib import Path
from statistics import median

from scripts.script_support import bench, table, timed

# isort: split
from pysat.formula import CNF

import satl0
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import finish
from satl0.structure.bounds.decoding import decode
from satl0.structure.bounds.suspects import find_suspects
from scripts.rosters import COUNTING_ENCODINGS, Roster, switched

LIMIT = 10
ROSTERS = {
    "21 x 28 x 3": Roster(21, 28, 3, need=5),
    "26 x 20 x 4": Roster(26, 20, 4, need=5),
    "26 x 20 x 4, with rests": Roster(26, 20, 4, need=5, rests=True),
}
ON_CLAUSES = ["satl0-fast", "cadical195", "kissat404", "cpsat"]
ON_BOUNDS = ["satl0-fast", "minicard", "cpsat"]


def in_a_solver(roster: Roster, encoding: str) -> float | None:
    """With a switch on every rule. The time has the loading and the core."""
    clauses, switches = switched(roster.rules(encoding))

    def call() -> bool | None:
        with satl0.Solver(bootstrap_with=clauses, time=LIMIT) as solver:
            status = solver.solve_limited(switches)
            assert status is None or (status != bool(roster.short) and solver.answer.checked_by)
            return status

    status, seconds = timed(call)
    return None if status is None or seconds > LIMIT else seconds


def summary(times: list[float | None]) -> str:
    solved = [seconds for seconds in times if seconds is not None]
    if len(times) == 1:
        return f"{solved[0]:.2f}" if solved else "none"
    return f"{len(solved)}: {median(solved):.1f}, {max(solved):.1f}" if solved else "0"


def row(name: str, roster: Roster, folder: Path) -> list[str]:
    files = [folder / f"{encoding}.cnf" for encoding in COUNTING_ENCODINGS]
    for file in files:
        CNF(from_clauses=roster.cnf(file.stem).clauses).to_file(file)
    roster.cnf("native").to_file(native := folder / "native.cnf")
    cells = [name, "One short" if roster.short else "Enough"]
    for paths, solvers in (files, ON_CLAUSES), ([native], ON_BOUNDS):
        records = bench(paths, solvers, LIMIT)
        for solver in solvers:
            own = [record for record in records if record.solver == solver]
            cells.append(summary([each.seconds if each.answered else None for each in own]))
    return [*cells, summary([in_a_solver(roster, encoding) for encoding in COUNTING_ENCODINGS])]


def looking(copies: int) -> list[object]:
    """On so many copies of one roster, side by side."""
    one = satl0.Formula(Roster(26, 20, 4, need=5).cnf("sortnetwrk"))
    shifted = (
        [x + copy * one.variables if x > 0 else x - copy * one.variables for x in clause]
        for copy in range(copies)
        for clause in one.clauses
    )
    formula = satl0.Formula(shifted)
    decoded, seconds = timed(lambda: finish(decode(find_suspects(formula)), NEVER).formula)
    return [f"{len(formula.clauses):,}", f"{len(decoded.at_most):,}", seconds]


if __name__ == "__main__":
    heads = ["Roster", "People", *ON_CLAUSES, *(f"{s}, native" for s in ON_BOUNDS), "Solver"]
    with tempfile.TemporaryDirectory() as folder:
        cases = [(n, r._replace(short=short)) for n, r in ROSTERS.items() for short in (0, 1)]
        table(heads, (row(name, roster, Path(folder)) for name, roster in cases))
    table(["Clauses", "Bounds", "Seconds"], map(looking, (1, 4, 16)))
