"""satl0's own engines on fresh regular 1-in-3 instances, given as shuffled plain CNF.

Usage: python scripts/bench_engines.py [SEED]
"""

import sys
import tempfile
from pathlib import Path

from script_support import bench, generate, scores

SEED = int(sys.argv[1]) if sys.argv[1:] else 1000


def regular(folder: Path, n: int, ratio: float, count: int, planted: bool = True) -> Path:
    flags = f"1in3 --regular --as-cnf -n {n} --ratio {ratio}" + " --planted" * planted
    return generate(
        folder / f"{'un' * (not planted)}planted n={n} ratio={ratio}", flags, count, SEED
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "main")
        for ratio in (0.92, 0.96, 1.0):
            regular(folder, 2400, ratio, 10)
        regular(folder, 2400, 1.0, 10, planted=False)
        records = bench([folder], ["satl0-own"], 20)
        scores(records)
        print("certificates:", sum(record.checked_by == ("certificate",) for record in records))
        scores(bench([regular(Path(scratch), 24_000, 0.99, 2)], ["satl0-own"], 20))
        frontier = [(1200, 0.86), (1200, 0.84), (1200, 0.82), (2400, 0.88)]
        scores(bench([regular(Path(scratch), *size, 3) for size in frontier], ["satl0-own"], 10))
