"""What the benchmark harness adds to a run, and what a report of 10,000 runs costs.

Usage: python scripts/bench_harness.py [FOLDER, to keep the report in]
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from statistics import median

from script_support import satl0_process, table, timed

# isort: split
import numpy as np

from satl0 import Formula
from satl0.bench.growth import growing
from satl0.bench.job import Settings
from satl0.bench.record import Outcome, Record
from satl0.bench.solvers import parse_solver
from satl0.bench.store import RESULTS
from satl0.bench.suite import plan, run_locally
from satl0.formats.collection import collect
from satl0.formats.write import write_dimacs

VARIABLES, CLAUSES = 250, 1065
REPORTED_RUNS = 10_000
SOLVERS = ("satl0", "satl0-own", "cadical300", "kissat404")


def overhead(folder: Path) -> Iterator[tuple[object, ...]]:
    """All of a suite's wall time that isn't a solver's process: hashing, reading, starting the
    run, checking its model and storing the result. Each run has a file of its own."""
    rng = np.random.default_rng(0)
    files = [folder / f"{number}.cnf" for number in range(100)]
    for path in files:
        clauses = np.array([rng.choice(VARIABLES, 3, replace=False) + 1 for _ in range(CLAUSES)])
        clauses[:, 1] *= rng.choice([-1, 1], CLAUSES)  # easy, and "all true" stays a model
        with open(path, "wb") as file:
            write_dimacs(Formula(clauses), file)
    model = " ".join(map(str, range(1, VARIABLES + 1)))
    program = f"""program=sh -c 'echo s SATISFIABLE; echo v {model} 0' {{}}"""
    for solver, runs in ((program, 100), ("cadical300", 25), ("satl0-fast", 15)):
        records, seconds = timed(run_suite, files[:runs], solver, folder / f"results-{runs}")
        assert all(record.status == Outcome.SAT for record in records)
        own = [record.seconds for record in records]
        yield records[0].solver, runs, 1000 * median(own), 1000 * (seconds - sum(own)) / runs


def run_suite(files: list[Path], solver: str, out: Path) -> list[Record]:
    jobs, records = plan(collect(files), [parse_solver(solver)], Settings(10, 4096)), []
    with growing(out, jobs) as (_, append):
        for record in run_locally(jobs, 1):
            append(record)
            records.append(record)
    return records


def synthetic_records() -> Iterator[Record]:
    rng = np.random.default_rng(0)
    for number in range(REPORTED_RUNS // len(SOLVERS)):
        family, hardness = f"family-{number % 5}", rng.normal(0, 1.5)
        for solver in SOLVERS:
            seconds = min(10.0, round(0.2 + rng.lognormal(hardness, 0.7), 4))
            answer = {
                "found_by": "curriculum" if solver == "satl0" else solver,
                "witness_from": "walk" if solver == "satl0" else None,
                "solve_seconds": seconds - 0.2,
                "checked_by": ("pysat:minisat22",),
            }
            yield Record(
                *(f"{family}/{number}.cnf", solver, 0, 0, family, None, 10.0),
                status=Outcome.SAT if seconds < 10 else Outcome.TIMEOUT,
                seconds=seconds,
                cpu_seconds=0.98 * seconds,
                peak_megabytes=round(rng.uniform(40, 200), 1),
                **(answer if seconds < 10 else {}),
            )


def report(folder: Path) -> tuple[object, ...]:
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / RESULTS, "x") as file:
        file.writelines(json.dumps(asdict(record)) + "\n" for record in synthetic_records())
    run = satl0_process("report", folder)
    return REPORTED_RUNS, run.seconds, run.megabytes, (folder / "report.html").stat().st_size / 1e6


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        heads = ["Solver", "Runs", "Its process, median ms", "Harness, ms a run (target: under 50)"]
        table(heads, overhead(Path(scratch)))
        heads = ["Synthetic runs", "`satl0 report`, seconds", "Peak MB", "report.html, MB"]
        table(heads, [report(Path(sys.argv[1] if sys.argv[1:] else scratch))])
