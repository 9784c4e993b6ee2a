"""Calls under assumptions: satl0.Solver beside PySAT's, loading and checks included.

Arguments are the solver's name and then files of the corpus, to replace the usual ones.
"""

import sys
from random import Random
from time import perf_counter

from script_support import corpus, table

# isort: split
from pysat.solvers import Solver

import satl0

CALLS = 300
REPEATS = 2  # the fastest counts
FILES = ["uf50-01", "uf150-01", "flat200-1", "ais10", "logistics.a", "ssa7552-038", "ii16e2"]
FILES += ["qg3-08", "bmc-ibm-2", "bmc-ibm-1"]


def workloads(clauses: list[list[int]]) -> dict[str, list[list[int]]]:
    """Literals of one model always hold together; twenty random ones rarely do."""
    with Solver("cadical195", clauses) as solver:
        solver.solve()
        model = solver.get_model()
    rng = Random(0)

    def some(count: int) -> list[int]:
        return rng.sample(model, min(count, len(model)))

    return {
        "of a model": [some(10) for _ in range(CALLS)],
        "3 random": [[x * rng.choice((1, -1)) for x in some(3)] for _ in range(CALLS)],
        "20 random": [[x * rng.choice((1, -1)) for x in some(20)] for _ in range(CALLS)],
    }


def run(kind: type, name: str, clauses: list, calls: list) -> tuple[float, float, list[bool]]:
    """Seconds in all, seconds of the calls alone, and their results."""
    started, results = perf_counter(), []
    with kind(name=name, bootstrap_with=clauses) as solver:
        loaded = perf_counter()
        for assumptions in calls:
            results.append(solver.solve(assumptions=assumptions))
            solver.get_model() if results[-1] else solver.get_core()
        ended = perf_counter()
    return ended - started, ended - loaded, results


def rows(name: str, files: list[str]):
    paths = {instance.path.name.split(".cnf")[0]: instance.path for instance in corpus()}
    for file in files:
        clauses = list(satl0.read(paths[file]).clauses)
        for workload, calls in workloads(clauses).items():
            theirs, ours = (
                min(run(kind, name, clauses, calls) for _ in range(REPEATS))
                for kind in (Solver, satl0.Solver)
            )
            assert ours[2] == theirs[2]
            yield [
                *(file, len(clauses), workload, sum(ours[2]), 1000 * theirs[0], 1000 * ours[0]),
                *(ours[0] / theirs[0], ours[1] / theirs[1]),
            ]


if __name__ == "__main__":
    heads = [
        "File",
        "Clauses",
        "Assumptions",
        "SAT",
        "PySAT ms",
        "satl0 ms",
        "Ratio",
        "Calls alone",
    ]
    table(heads, rows(sys.argv[1] if sys.argv[1:] else "m22", sys.argv[2:] or FILES))
