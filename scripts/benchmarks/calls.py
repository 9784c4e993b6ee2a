"""Calls under assumptions: satl0.Solver beside PySAT's, loading and checks included."""

from collections.abc import Iterator
from random import Random
from time import perf_counter

from pysat.solvers import Solver

import satl0
from scripts.benchmarks.support import corpus, table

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


def run(kind: type, clauses: list, calls: list) -> tuple[float, list[bool]]:
    """The seconds, and the result of each call."""
    started, results = perf_counter(), []
    with kind(bootstrap_with=clauses) as solver:
        for assumptions in calls:
            results.append(solver.solve(assumptions=assumptions))
            solver.get_model() if results[-1] else solver.get_core()
        return perf_counter() - started, results


def rows() -> Iterator[list[object]]:
    paths = {instance.path.name.split(".cnf")[0]: instance.path for instance in corpus()}
    for file in FILES:
        clauses = list(satl0.read(paths[file]).clauses)
        for workload, calls in workloads(clauses).items():
            (theirs, expected), (ours, results) = (
                min(run(kind, clauses, calls) for _ in range(REPEATS))
                for kind in (Solver, satl0.Solver)
            )
            assert results == expected
            yield [file, workload, sum(results), 1000 * theirs, 1000 * ours, ours / theirs]


def main() -> None:
    table(["File", "Assumptions", "SAT", "PySAT ms", "satl0 ms", "Ratio"], rows())
