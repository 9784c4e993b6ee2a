"""The headline table and chart: public instances beside the four strongest peers, at 10 s.

Usage: python scripts/bench_headline.py HARD CORPUS OUT [--tables-only]

HARD has a folder for each kind of hard instance, and CORPUS the everyday ones. The result sets and
the chart go to OUT. Running it again adds only the runs that are missing.
"""

import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from matplotlib.figure import Figure
from script_support import table

from satl0.bench.record import Record
from satl0.bench.score import alarms
from satl0.bench.store import load_records

OURS, ON_ONE_CORE = "satl0", "satl0, one core"
OUR_COMMAND = f"{OURS}=satl0-fast --no-confirm"  # no peer asks a second solver either
PEERS = {
    "kissat404": "Kissat",
    "cadical300": "CaDiCaL",
    "cpsat": "CP-SAT",
    "cryptominisat": "CryptoMiniSat",
}
NAMES = {OURS: OURS, ON_ONE_CORE: ON_ONE_CORE, **PEERS}
HARD_KINDS = ("counting", "parity", "cover", "dlx", "beyond")
# A loss: more than so many times the time of the peer in question, plus so many seconds.
FACTOR, ALLOWANCE = 1.25, 0.3

Runs = dict[str, Record]  # of one file, by solver


def run(folders: list[Path], out: Path) -> None:
    def bench(*flags: str) -> None:
        command = [sys.executable, "-m", "satl0", "bench", *folders, "--time=10", *flags]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    bench(*(f"--solver={name}" for name in (OUR_COMMAND, *PEERS)), f"--out={out / 'all'}")
    bench(f"--solver={OUR_COMMAND}", "--cores=1", f"--out={out / 'one-core'}")


def load(hard: Path, out: Path) -> dict[str, list[Runs]]:
    """The runs of each file, by the row of the table that the file belongs to."""
    records = load_records(out / "all")
    records += [replace(r, solver=ON_ONE_CORE) for r in load_records(out / "one-core")]
    if problems := alarms(records):
        sys.exit("\n".join(problems))
    by_file: dict[Path, Runs] = defaultdict(dict)
    for record in records:
        by_file[Path(record.path)][record.solver] = record
    rows: dict[str, list[Runs]] = {kind: [] for kind in HARD_KINDS}
    for path, runs in sorted(by_file.items()):
        if set(NAMES) - set(runs):
            sys.exit(f"{path} lacks a run of {', '.join(set(NAMES) - set(runs))}")
        kind = path.parent.name if path.is_relative_to(hard) else everyday_kind(path, runs[OURS])
        rows.setdefault(kind, []).append(runs)
    return {kind: files for kind, files in rows.items() if files}


def everyday_kind(path: Path, record: Record) -> str:
    if path.parent.name.startswith(("uf", "uuf", "lran")):
        return f"random, {'satisfiable' if record.expected == 'SAT' else 'unsatisfiable'}"
    return "structured"


def print_scores(rows: dict[str, list[Runs]]) -> None:
    def cell(files: list[Runs], solver: str) -> str:
        own = [runs[solver] for runs in files]
        par2 = fmean(r.seconds if r.answered else 2 * r.time_limit for r in own)
        return f"{sum(r.answered for r in own)}, {par2:.2f}"

    def together(hard: bool) -> list[Runs]:
        return [runs for kind in rows if (kind in HARD_KINDS) == hard for runs in rows[kind]]

    lines = rows | {"all hard": together(True), "all everyday": together(False)}
    table(
        ["Instances", "Files", *NAMES.values()],
        ([kind, len(files), *(cell(files, s) for s in NAMES)] for kind, files in lines.items()),
    )
    for kind, files in rows.items():
        seconds = [runs[OURS].seconds for runs in files]
        finders = dict(Counter(runs[OURS].found_by for runs in files))
        print(f"{kind}: median {median(seconds):.2f} s, worst {max(seconds):.2f} s, by {finders}")


def far_behind(runs: Runs, ours: str, peers: tuple[str, ...]) -> bool:
    times = [runs[peer].seconds for peer in peers if runs[peer].answered]
    late = not runs[ours].answered or runs[ours].seconds > FACTOR * min(times or [0]) + ALLOWANCE
    return bool(times) and late


def print_losses(rows: dict[str, list[Runs]]) -> None:
    def seconds(record: Record) -> str:
        return f"{record.seconds:.2f}" if record.answered else "-"

    lost = (runs for files in rows.values() for runs in files if far_behind(runs, OURS, (*PEERS,)))
    table(
        ["Far behind some peer on", *NAMES.values()],
        ([Path(runs[OURS].path).name, *(seconds(runs[s]) for s in NAMES)] for runs in lost),
    )


def draw(rows: dict[str, list[Runs]], path: Path) -> None:
    files = [runs for kind in HARD_KINDS for runs in rows.get(kind, [])]
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds, whole process", ylabel="files solved")
    limit = files[0][OURS].time_limit
    for solver, name in NAMES.items():
        times = sorted(runs[solver].seconds for runs in files if runs[solver].answered)
        look = {"color": "C0", "linewidth": 2.5} if solver == OURS else {}
        look = {"color": "C0", "linestyle": "--"} if solver == ON_ONE_CORE else look
        look.setdefault("color", f"C{list(NAMES).index(solver) - 1}")
        solved = [*range(1, len(times) + 1), len(times)]
        axes.step([*times, limit], solved, where="post", label=f"{name}: {len(times)}", **look)
    axes.set(title=f"{len(files)} public hard instances", ylim=(0, len(files)), xlim=(0.05, limit))
    axes.set_xticks([0.1, 0.3, 1, 3, 10], ["0.1", "0.3", "1", "3", "10"])
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False, title=f"Solved in {limit:g} s")
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    hard, corpus, out = (Path(argument).resolve() for argument in sys.argv[1:4])
    if "--tables-only" not in sys.argv:
        run([hard, corpus], out)
    rows = load(hard, out)
    print_scores(rows)
    print_losses(rows)
    draw(rows, out / "headline.png")
