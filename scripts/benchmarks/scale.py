"""Time and memory of `solve --fast` on growing pigeonhole and Tseitin formulas in plain CNF."""

import tempfile
from pathlib import Path

import satl0
from satl0.formats.write import write_dimacs
from scripts.benchmarks.support import bench, table
from scripts.make_showcase import pigeons, tseitin

CASES = [(pigeons, 30), (pigeons, 50), (pigeons, 100), (tseitin, 1000), (tseitin, 10_000)]


def row(make, size: int) -> list[object]:
    formula = satl0.Formula(make(size))
    with tempfile.TemporaryDirectory() as folder:
        with open(path := Path(folder, "formula.cnf"), "wb") as file:
            write_dimacs(formula, file)
        (run,) = bench([path], ["satl0-fast"])
    credit = f"{run.found_by}, {' '.join(run.checked_by)}"
    return [
        f"{make.__name__} {size:,}",
        len(formula.clauses),
        run.seconds,
        run.peak_megabytes,
        credit,
    ]


def main() -> None:
    heads = ["Formula", "Clauses", "Seconds", "Peak MB", "Found and checked by"]
    table(heads, (row(*case) for case in CASES))
