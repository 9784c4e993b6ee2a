"""Tight rosters under each of CardEnc's encodings, beside PySAT's solvers and CP-SAT.

The peers also get the native bounds, which are their best form.
"""

import tempfile
from pathlib import Path

from pysat.formula import CNF

import satl0
from scripts.benchmarks.support import (
    LIMIT,
    bench,
    solved_and_median,
    solver_cells,
    table,
    timed,
)
from scripts.rosters import COUNTING_ENCODINGS, Roster, switched

ROSTERS = {
    "21 x 28 x 3": Roster(21, 28, 3, need=5),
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


def row(name: str, roster: Roster, folder: Path) -> list[str]:
    files = [folder / f"{encoding}.cnf" for encoding in COUNTING_ENCODINGS]
    for file in files:
        CNF(from_clauses=roster.cnf(file.stem).clauses).to_file(file)
    roster.cnf("native").to_file(native := folder / "native.cnf")
    cells = [name, "One short" if roster.short else "Enough"]
    for paths, solvers in (files, ON_CLAUSES), ([native], ON_BOUNDS):
        cells += solver_cells(solvers, bench(paths, solvers))
    return [*cells, solved_and_median(in_a_solver(roster, each) for each in COUNTING_ENCODINGS)]


def main() -> None:
    heads = ["Roster", "People", *ON_CLAUSES, *(f"{s}, native" for s in ON_BOUNDS), "Solver"]
    with tempfile.TemporaryDirectory() as folder:
        cases = [(n, r._replace(short=short)) for n, r in ROSTERS.items() for short in (0, 1)]
        table(heads, (row(name, roster, Path(folder)) for name, roster in cases))
