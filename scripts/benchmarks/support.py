"""What the sections share: the public instances, short ways to run satl0, and their tables."""

import math
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, median
from time import perf_counter
from typing import Any

from satl0.bench.measure import Measured, measure
from satl0.bench.record import Record
from satl0.bench.score import alarms
from satl0.bench.scratch import scratch_folder
from satl0.bench.store import load_records
from satl0.formats import manifest
from satl0.formats.collection import Instance

LIMIT = 10  # seconds for a run, unless a section sets its own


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


def bench(paths: Sequence[Path], solvers: Sequence[str], *flags: object) -> list[Record]:
    """The records of one `satl0 bench` run, in which no answer may be wrong.

    It gives each file to all solvers before it goes on to the next, so that a slow spell of the
    machine hits them alike.
    """
    with scratch_folder() as out:
        named = [f"--solver={solver}" for solver in solvers]
        satl0_process("bench", *paths, *named, "--time", LIMIT, "--out", out, *flags)
        records = load_records(out)
    assert not alarms(records), alarms(records)
    return records


def runs_of(solver: str, records: Iterable[Record]) -> list[Record]:
    return [record for record in records if record.solver == solver]


def seconds_to_answer(record: Record) -> float | None:
    return record.seconds if record.answered else None


def solved_and_median(times: Iterable[float | None]) -> str:
    """A cell with the number of answers and their median time. None stands for no answer."""
    solved = [seconds for seconds in times if seconds is not None]
    return f"{len(solved)}, {median(solved):.2f}" if solved else "0"


def solver_cells(solvers: Iterable[str], records: Sequence[Record]) -> list[str]:
    """For each solver, the cell of `solved_and_median` for its runs."""
    return [solved_and_median(map(seconds_to_answer, runs_of(s, records))) for s in solvers]


def solved_and_par2(times: Sequence[float | None]) -> str:
    par2 = fmean(2 * LIMIT if seconds is None else seconds for seconds in times)
    return f"{sum(seconds is not None for seconds in times)}, {par2:.2f}"


def timed(work: Any, *arguments: Any, **options: Any) -> tuple[Any, float]:
    started = perf_counter()
    return work(*arguments, **options), perf_counter() - started


def hard_folder() -> Path:
    return Path(os.environ["SATL0_HARD"])


def corpus_folder() -> Path:
    return Path(os.environ["SATL0_CORPUS"])


def corpus() -> list[Instance]:
    """The everyday files that their manifest lists. A family is a folder at the top."""
    folder, instances = corpus_folder(), []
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
    print()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3g}" if value < 100 else f"{value:,.0f}"
    return "-" if value is None else str(value)
