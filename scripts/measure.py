"""What the benchmarks share: the corpus, timing a whole process, and printing a table."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Linux counts a parent's memory into its child's peak, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[2:])
seconds = time.perf_counter() - started
open(sys.argv[1], "w").write(f"{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}")
"""


@dataclass(frozen=True)
class Process:
    output: str
    seconds: float
    megabytes: float

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def python(*arguments: object) -> Process:
    """Run Python with these arguments, as a whole process."""
    with tempfile.NamedTemporaryFile("r") as meter:
        command = [sys.executable, "-c", _METER, meter.name, sys.executable, *map(str, arguments)]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        seconds, kilobytes = map(float, meter.read().split())
    return Process(output, seconds, kilobytes / 1024)


def satl0_process(*arguments: object) -> Process:
    return python("-m", "satl0", *arguments)


def generate(folder: Path, arguments: str, count: int, seed: int) -> Path:
    satl0_process("generate", *arguments.split(), "--count", count, "--seed", seed, "-o", folder)
    return folder


def bench(paths: Sequence[Path], solvers: Sequence[str], seconds: float, *flags: object) -> list:
    """The records of one `satl0 bench` run, in which no answer may be wrong."""
    from satl0.bench.score import alarms
    from satl0.bench.store import load_records

    with tempfile.TemporaryDirectory() as out:
        named = [f"--solver={solver}" for solver in solvers]
        satl0_process("bench", *paths, *named, "--time", seconds, "--out", out, *flags)
        records = load_records(Path(out))
    assert not alarms(records), alarms(records)
    return records


def scores(records: Sequence[Any]) -> None:
    from satl0.bench.score import VIRTUAL_BEST, summarise

    def megabytes(family: str, solver: str) -> float:
        return max(r.peak_megabytes for r in records if (r.family, r.solver) == (family, solver))

    heads = ["Instances", "Solver", "Solved", "PAR-2", "Median", "Median solve", "Peak MB"]
    rows = (
        [
            *(family, s.solver, f"{s.solved}/{s.runs}", s.par2, s.median_seconds),
            *(s.median_solve_seconds, megabytes(family, s.solver)),
        ]
        for family in dict.fromkeys(record.family for record in records)
        for s in summarise([record for record in records if record.family == family])
        if s.solver != VIRTUAL_BEST
    )
    table(heads, rows)


def timed(work: Any, *arguments: Any, **options: Any) -> tuple[Any, float]:
    started = perf_counter()
    return work(*arguments, **options), perf_counter() - started


def corpus() -> list[dict[str, Any]]:
    """The rows of MANIFEST.tsv (path, mode, expected) in the folder that SATL0_CORPUS names."""
    if "SATL0_CORPUS" not in os.environ:
        sys.exit("Set SATL0_CORPUS to a folder of instances: see docs/benchmarks.md")
    folder = Path(os.environ["SATL0_CORPUS"])
    with open(folder / "MANIFEST.tsv", newline="") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        row | {"path": folder / row["path"], "family": Path(row["path"]).parts[0]} for row in rows
    ]


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as it is ready."""
    print("\n| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for row in rows:
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3g}" if value < 100 else f"{value:,.0f}"
    return str(value)
