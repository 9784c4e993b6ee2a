"""Reading large files, beside PySAT's reader. Each read is a process of its own."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from scripts.benchmarks.support import python, table

READERS = {
    "satl0": "from satl0 import read",
    "pysat.formula.CNF": "from pysat.formula import CNF; read = lambda path: CNF(from_file=path)",
}
TIMED = (
    "import sys, time; t = time.perf_counter(); read(sys.argv[1]); print(time.perf_counter() - t)"
)


def rows(path: Path) -> Iterator[list[str]]:
    rng = np.random.default_rng(0)
    for millions in (1, 10):
        variables = millions * 250_000
        with open(path, "w") as file:
            file.write(f"p cnf {variables} {millions * 10**6}\n")
            for _ in range(millions):
                literals = rng.integers(1, variables, 3 * 10**6) * rng.choice([-1, 1], 3 * 10**6)
                file.write("%d %d %d 0\n" * 10**6 % tuple(literals.tolist()))
        runs = [python("-c", f"{reader}\n{TIMED}", path) for reader in READERS.values()]
        yield [
            f"{millions} million",
            *(f"{float(r.output):.2f} s, {r.megabytes:.0f} MB" for r in runs),
        ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        table(["Clauses", *READERS], rows(Path(folder) / "large.cnf"))
