"""Regular 1-in-3 formulas, beside the peers that reason with linear equations.

The ratio is that of constraints to variables. As it falls, the equations leave more freedom, and
satl0's advantage ends.
"""

from pathlib import Path

from satl0.bench.scratch import scratch_folder
from scripts.benchmarks.support import (
    bench,
    generate,
    solver_cells,
    table,
)

VARIABLES, FILES, SEED = 2400, 3, 1000
CASES = [("Unplanted", 1.0), *(("Planted", ratio) for ratio in (1.0, 0.92, 0.88, 0.84))]
SOLVERS = ["satl0-fast", "cpsat", "highs", "cryptominisat"]


def row(kind: str, ratio: float, scratch: Path) -> list[object]:
    planted = "--planted" if kind == "Planted" else ""
    arguments = f"1in3 --regular -n {VARIABLES} --ratio {ratio} {planted}"
    records = bench([generate(scratch / f"{kind}-{ratio}", arguments, FILES, SEED)], SOLVERS)
    return [kind, ratio, *solver_cells(SOLVERS, records)]


def main() -> None:
    with scratch_folder() as scratch:
        table([f"{FILES} files", "Ratio", *SOLVERS], (row(*case, scratch) for case in CASES))
