"""The headline table and chart: public instances, beside the four strongest peers.

The hard files have a folder for each kind. Those of `competition` are ordinary ones, which were not
chosen for satl0's engines, so they are summed with the everyday files.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

from satl0.bench.record import Record
from satl0.bench.scratch import scratch_folder
from scripts.benchmarks.disguise import write_disguised
from scripts.benchmarks.support import (
    LIMIT,
    bench,
    corpus_folder,
    hard_folder,
    seconds_to_answer,
    solved_and_par2,
    table,
)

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
# A loss: more than so many times the time of the quickest peer, plus so many seconds.
FACTOR, ALLOWANCE = 1.25, 0.3

Runs = dict[str, Record]  # of one file, by solver


def measured() -> dict[str, list[Runs]]:
    """The runs of each file, by the row of the table that the file belongs to."""
    rows: dict[str, list[Runs]] = defaultdict(list)
    for folder in [*(hard_folder() / k for k in (*HARD_KINDS, "competition")), corpus_folder()]:
        # Pinning holds for all solvers of a `bench`, so the side with one core needs its own.
        pinned = [
            replace(r, solver=ON_ONE_CORE) for r in bench([folder], [OUR_COMMAND], "--cores=1")
        ]
        by_file: dict[str, Runs] = defaultdict(dict)
        for record in [*bench([folder], [OUR_COMMAND, *PEERS]), *pinned]:
            by_file[record.instance][record.solver] = record
        for runs in by_file.values():
            rows[everyday_kind(runs[OURS]) if folder == corpus_folder() else folder.name] += [runs]
    return rows


def everyday_kind(record: Record) -> str:
    if record.family.startswith(("uf", "uuf", "lran")):
        return f"random, {'satisfiable' if record.expected == 'SAT' else 'unsatisfiable'}"
    return "structured"


def print_scores(rows: dict[str, list[Runs]]) -> None:
    def cells(files: list[Runs]) -> list[str]:
        return [solved_and_par2([seconds_to_answer(runs[s]) for runs in files]) for s in NAMES]

    def together(hard: bool) -> list[Runs]:
        return [runs for kind in rows if (kind in HARD_KINDS) == hard for runs in rows[kind]]

    lines = rows | {"all hard": together(True), "all ordinary": together(False)}
    heads = ["Instances", "Files", *NAMES.values()]
    table(heads, ([kind, len(files), *cells(files)] for kind, files in lines.items()))
    for kind, files in rows.items():
        print(f"- {kind}: {summary([runs[OURS] for runs in files])}")


def summary(records: list[Record]) -> str:
    seconds = [record.seconds for record in records]
    finders = dict(Counter(record.found_by for record in records))
    return f"median {median(seconds):.2f} s, worst {max(seconds):.2f} s, found by {finders}"


def is_loss(runs: Runs) -> bool:
    """Whether satl0 has no answer, or is far behind a peer."""
    theirs = [runs[peer].seconds for peer in PEERS if runs[peer].answered]
    return not runs[OURS].answered or any(
        runs[OURS].seconds > FACTOR * seconds + ALLOWANCE for seconds in theirs
    )


def print_files(title: str, files: list[Runs]) -> None:
    rows = ([r[OURS].instance, *(seconds_to_answer(r[s]) for s in NAMES)] for r in files)
    table([title, *NAMES.values()], rows)


def print_disguised() -> None:
    """Shows that the engines don't rely on the order or the numbering of those files."""
    with scratch_folder() as scratch:
        write_disguised([hard_folder() / "counting", hard_folder() / "parity"], scratch)
        print(f"- counting and parity, in disguise: {summary(bench([scratch], [OUR_COMMAND]))}")


def draw(rows: dict[str, list[Runs]], path: Path) -> None:
    files = [runs for kind in HARD_KINDS for runs in rows[kind]]
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds, whole process", ylabel="files solved")
    for solver, name in NAMES.items():
        times = sorted(runs[solver].seconds for runs in files if runs[solver].answered)
        look = {"color": "C0", "linewidth": 2.5} if solver == OURS else {}
        look = {"color": "C0", "linestyle": "--"} if solver == ON_ONE_CORE else look
        look.setdefault("color", f"C{list(NAMES).index(solver) - 1}")
        solved = [*range(1, len(times) + 1), len(times)]
        axes.step([*times, LIMIT], solved, where="post", label=f"{name}: {len(times)}", **look)
    axes.set(title=f"{len(files)} public hard instances", ylim=(0, len(files)), xlim=(0.05, LIMIT))
    axes.set_xticks([0.1, 0.3, 1, 3, 10], ["0.1", "0.3", "1", "3", "10"])
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False, title=f"Solved in {LIMIT} s")
    figure.savefig(path, dpi=110)


def main() -> None:
    rows = measured()
    files = [runs for kind in rows.values() for runs in kind]
    print_files("File", files)
    print_files("Losses", [*filter(is_loss, files)])
    print_scores(rows)
    print_disguised()
    draw(rows, Path("headline.png"))
