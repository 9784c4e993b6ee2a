"""Make instances/suites again. Statuses that planting doesn't give come from two PySAT solvers."""

import subprocess
import sys
from pathlib import Path

from pysat.solvers import Solver

import satl0
from satl0.formats import manifest
from satl0.reduction.cnf import to_cnf

SUITES = {
    "random-3sat": "ksat -n 75",
    "hidden-3sat": "planted -n 100 --q 0.5 --ratio 4.5",
    "planted-1in3": "1in3 --planted --regular -n 900 --ratio 0.95",
    "unplanted-1in3": "1in3 --regular -n 150 --ratio 1",
    "signed-1in3": "1in3 --signed -n 200 --ratio 0.36",
}


def status(path: Path) -> str:
    clauses, answers = list(to_cnf(satl0.read(path)).clauses), set()
    for name in ("cadical300", "minisat22"):
        with Solver(name=name, bootstrap_with=clauses) as solver:
            answers.add("SAT" if solver.solve() else "UNSAT")
    (agreed,) = answers
    return agreed


if __name__ == "__main__":
    for name, arguments in SUITES.items():
        folder = Path(__file__).parents[1] / "instances" / "suites" / name
        command = ["-m", "satl0", "generate", *arguments.split(), "--count", "4", "-o", str(folder)]
        subprocess.run([sys.executable, *command], check=True)
        unknown = [path for path, entry in manifest.entries(folder).items() if not entry.expected]
        manifest.update(folder, {p.name: manifest.Entry(expected=status(p)) for p in unknown})
