"""What each tuned number of the schedule is worth: a solve with it, and with it taken away."""

import json
import os
from pathlib import Path

from satl0.bench.scratch import scratch_folder
from scripts.benchmarks.support import corpus_folder, generate, hard_folder, python, table
from scripts.rosters import Roster

LIMIT = 30
PROGRAM = """
from math import inf
from satl0.cli import main
from satl0.schedule import policy
{change}
main()
"""


def cases(hard: Path, corpus: Path, scratch: Path) -> list[tuple[str, Path, int]]:
    """A change to the policy, a file that it matters to, and the number of cores."""

    def made(name: str, arguments: str) -> Path:
        [path] = generate(scratch / name, arguments, 1, 0).glob("*.cnf")
        return path

    wide = scratch / "at-least-half-of-200000.knf"
    wide.write_text(f"p knf 200000 1\nk 100000 {' '.join(map(str, range(1, 200_001)))} 0\n")
    roster = scratch / "roster-with-rests.cnf"
    Roster(26, 20, 4, need=5, rests=True).cnf("seqcounter").to_file(roster)
    return [
        ("START = 0", corpus / "lran" / "f2000.cnf.xz", 2),
        ("LOOK = 0", wide, 2),
        ("SHARE = 1", hard / "competition" / "manol-pipe-c9.cnf.xz", 2),
        ("SHARE = 1e-9", hard / "competition" / "battleship-14-26-sat.cnf.xz", 2),
        ("SHARED_LEAD = inf", made("refutable", "ksat -n 490 --ratio 7"), 1),
        ("MOST = inf", hard / "cover" / "qwh.order70.holes2940.cnf.xz", 2),
        ("NEARLY_ALL = inf", corpus / "lran" / "f2000.cnf.xz", 2),
        ("PINNED = inf", made("regular", "1in3 --planted --regular -n 2400 --ratio 0.92"), 2),
        ("COUNTED = inf", roster, 2),
        ("DOUBLING = inf", corpus / "lran" / "f2000.cnf.xz", 2),
        ("DOUBLING = 1e-9", corpus / "uuf250" / "uuf250-01.cnf", 1),
    ]


def seconds(change: str, path: Path, cores: int) -> float | None:
    """The time of the whole process, or None if it has no answer."""
    everywhere = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(everywhere)[:cores])  # the process inherits it
    flags = "--fast", "--no-confirm", "--json", "-n", "--time", LIMIT
    run = python("-c", PROGRAM.format(change=change), "solve", *flags, path)
    os.sched_setaffinity(0, everywhere)
    return run.seconds if json.loads(run.output)["found_by"] else None


def row(change: str, path: Path, cores: int) -> list[object]:
    times = (seconds(each, path, cores) for each in ("", f"policy.{change}"))
    return [f"`{change}`", path.name, cores, *times]


def main() -> None:
    with scratch_folder() as scratch:
        rows = (row(*case) for case in cases(hard_folder(), corpus_folder(), scratch))
        table(["Change", "File", "Cores", "As it is", "Changed"], rows)
