"""Plain `solve`: how often its student succeeds, what that costs, and two controls.

One control is l1 with nothing learnt. The other is the same curriculum, with least squares in place
of l1. Both show what the student's success is owed to.
"""

from pathlib import Path
from statistics import median

from satl0.bench.scratch import scratch_folder
from scripts.benchmarks.support import (
    bench,
    corpus_folder,
    generate,
    runs_of,
    solved_and_median,
    solver_cells,
    table,
)

SEEDS, FILES = 2, 3
MADE = {
    "Planted 3SAT, 750 variables": "planted -n 750",
    "Planted 3SAT, 2,500 variables": "planted -n 2500",
    "Planted 1-in-3, 900 variables": "1in3 --planted -n 900 --ratio 0.6",
}
CONTROLS = ["l1=satl0 --method l1", "lstsq=satl0 --l1 lstsq"]


def row(name: str, folder: Path) -> list[object]:
    records = bench([folder], ["satl0", *CONTROLS, "satl0-fast", "kissat404"], "--repeat", SEEDS)

    def times(solver: str, finder: str) -> list[float | None]:
        """A run in which only the engine's witness stands doesn't count as solved."""
        return [r.seconds if r.found_by == finder else None for r in runs_of(solver, records)]

    taught = runs_of("satl0", records)
    return [
        name,
        len(taught),
        solved_and_median(times("satl0", "curriculum")),
        f"{median(run.peak_megabytes for run in taught):.0f}",
        solved_and_median(times("l1", "l1")),
        solved_and_median(times("lstsq", "curriculum")),
        *solver_cells(["satl0-fast", "kissat404"], records),
    ]


def main() -> None:
    heads = ["Instances", "Runs", "Student", "MB", "l1 alone", "Least squares", "--fast", "Kissat"]
    with scratch_folder() as scratch:
        folders = {name: corpus_folder() / name for name in ("uf50", "uf250")}
        for name, arguments in MADE.items():
            folders[name] = generate(scratch / name, arguments, FILES, seed=0)
        table(heads, (row(name, folder) for name, folder in folders.items()))
