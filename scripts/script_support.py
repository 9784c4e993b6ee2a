"""What only the benchmark scripts need: the corpus, short ways to run satl0, and their tables.

Import it before NumPy, which reads its number of threads as it loads.
"""

import math
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

from satl0.bench.measure import Measured, measure
from satl0.bench.scratch import scratch_folder
from satl0.formats import manifest
from satl0.formats.collection import Instance

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def python(*arguments: object) -> Measured:
    """Run Python with these arguments, as a whole process without limits."""
    command = [sys.executable, *map(str, arguments)]
    with scratch_folder() as scratch:
        run = measure(command, seconds=math.inf, megabytes=math.inf, scratch=scratch)
    sys.stderr.write(run.errors)
    return run


def satl0_process(*arguments: object) -> Measured:
    return python("-m", "satl0", *arguments)


def generate(folder: Path, arguments: str, count: int, seed: int) -> Path:
    satl0_process("generate", *arguments.split(), "--count", count, "--seed", seed, "-o", folder)
    return folder


def bench(paths: Sequence[Path], solvers: Sequence[str], seconds: float, *flags: object) -> list:
    """The records of one `satl0 bench` run, in which no answer may be wrong."""
    from satl0.bench.score import alarms
    from satl0.bench.store import load_records

    with scratch_folder() as out:
        named = [f"--solver={solver}" for solver in solvers]
        satl0_process("bench", *paths, *named, "--time", seconds, "--out", out, *flags)
        records = load_records(out)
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


def corpus() -> list[Instance]:
    """What the manifest in the folder SATL0_CORPUS lists. A family is a folder at its top."""
    if "SATL0_CORPUS" not in os.environ:
        sys.exit("Set SATL0_CORPUS to a folder of instances: see docs/benchmarks.md")
    folder = Path(os.path.abspath(os.environ["SATL0_CORPUS"]))
    instances = []
    for path, entry in manifest.entries(folder).items():
        name = path.relative_to(folder)
        instances.append(Instance(name.as_posix(), path, name.parts[0], entry.mode, entry.expected))
    if not instances:
        sys.exit(f"{folder} has no {manifest.NAME} that lists instances: see docs/benchmarks.md")
    return instances


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as it is ready."""
    print("\n| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for row in rows:
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3g}" if value < 100 else f"{value:,.0f}"
    return str(value)
