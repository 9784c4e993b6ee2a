"""Never far behind: ordinary public files, beside Kissat and CaDiCaL in a bare PySAT script.

Usage: python scripts/bench_ordinary.py HARD CORPUS

The files are HARD's folder `competition`, and those of CORPUS that are structured or unsatisfiable.
satl0 reads each as it is, and the peers get it as clean, unpacked CNF. All sides take turns, and
each time is the median of its runs, so that a busy moment on the machine hits them alike.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean, median
from time import perf_counter

import satl0
from satl0.formats import manifest
from satl0.formats.write import write_dimacs
from satl0.reduction.cnf import to_cnf

FACTOR, LIMIT = 1.25, 20
RUNS, RUNS_IF_QUICK, QUICK = 3, 7, 5.0  # a file is quick if all sides together take so many seconds
BARE = Path(__file__).with_name("bare_pysat.py")
PEERS = ("Kissat", "CaDiCaL")


def seconds(*arguments: object) -> tuple[float, int | None]:
    """The time and the exit code of a Python process. Past the limit, the time counts double."""
    started = perf_counter()
    command = [sys.executable, *map(str, arguments)]
    try:
        code = subprocess.run(command, capture_output=True, timeout=LIMIT).returncode
    except subprocess.TimeoutExpired:
        return 2.0 * LIMIT, None
    return perf_counter() - started, code


def one_round(sides: dict[str, list]) -> dict[str, tuple[float, int | None]]:
    return {side: seconds(*words) for side, words in sides.items()}


def times(path: Path, mode: str | None) -> dict[str, float]:
    with tempfile.NamedTemporaryFile() as clean:
        write_dimacs(to_cnf(satl0.read(path, mode)), clean)
        clean.flush()
        reading = ["--mode", mode] if mode == "1in3" else []
        sides = {
            "satl0": ["-m", "satl0", "solve", "--fast", "--no-confirm", *reading, path],
            "Kissat": [BARE, "kissat404", clean.name],
            "CaDiCaL": [BARE, "cadical300", clean.name],
            "imports": ["-c", "import numpy, click"],
        }
        rounds = [one_round(sides)]
        is_quick = sum(took for took, _ in rounds[0].values()) < QUICK
        rounds += [one_round(sides) for _ in range(1, RUNS_IF_QUICK if is_quick else RUNS)]
    answers = {each[side][1] for each in rounds for side in ("satl0", *PEERS)} - {None}
    assert answers in ({10}, {20}, set()), f"{path} gave the exit codes {answers}"
    return {side: median(each[side][0] for each in rounds) for side in sides}


def files(hard: Path, corpus: Path) -> dict[Path, tuple[str, str | None]]:
    """Each file's kind, and its mode."""
    chosen = {}
    for path, entry in manifest.entries(corpus).items():
        if not path.parent.name.startswith(("uf", "lran")):
            kind = "random, unsatisfiable" if path.parent.name.startswith("uuf") else "structured"
            chosen[path] = kind, entry.mode
    for path, entry in manifest.entries(hard).items():
        if path.parent.name == "competition":
            chosen[path] = "competition", entry.mode
    return chosen


def allowed(row: dict[str, float]) -> float:
    return FACTOR * min(row[peer] for peer in PEERS) + row["imports"]


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    hard, corpus = (Path(argument).resolve() for argument in sys.argv[1:3])
    kinds: dict[str, list[dict[str, float]]] = {}
    for path, (kind, mode) in files(hard, corpus).items():
        row = times(path, mode)
        kinds.setdefault(kind, []).append(row)
        cells = ", ".join(f"{side} {value:.3f}" for side, value in row.items())
        verdict = f"late by {late:.3f}" if (late := row["satl0"] - allowed(row)) > 0 else "in time"
        print(f"{path.name}: {cells}; {verdict}", flush=True)
    for kind, rows in kinds.items():
        in_time = sum(row["satl0"] <= allowed(row) for row in rows)
        par2 = ", ".join(f"{s} {fmean(row[s] for row in rows):.3f}" for s in ("satl0", *PEERS))
        print(f"{kind}: {in_time} of {len(rows)} in time; PAR-2: {par2}")
