"""Count formulas with `satl0 count`, beside Ganak alone.

The formulas are three made ones, and the everyday files. satl0's time is that of its whole process.
Ganak's leaves out starting Python, reading and encoding. The two take turns.
"""

import json
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import satl0
from satl0.base.errors import OutOfTime
from satl0.reduction.cnf import to_cnf
from satl0.runtime.child import Child
from satl0.runtime.deadline import Deadline
from satl0.runtime.packing import Packed, unpack
from satl0.runtime.turns import finish
from scripts.benchmarks.support import LIMIT, corpus, satl0_process, table

FACTOR = 1.25
RUNS_IF_QUICK, QUICK = 5, 1.5  # a file is quick if both sides together take so many seconds
MADE = {
    "30 disjoint clauses": ["p cnf 90 30", *(f"{v} {v + 1} {v + 2} 0" for v in range(1, 90, 3))],
    "29 chained XORs on 90 variables": [
        "p cnf 90 29",
        *(f"x {v} {v + 1} {v + 2} {v + 3} 0" for v in range(1, 87, 3)),
    ],
    "A chain of 80 binary clauses": ["p cnf 81 80", *(f"{v} {v + 1} 0" for v in range(1, 81))],
}


class Run(NamedTuple):
    seconds: float = math.inf
    count: int | None = None
    found_by: str | None = None


class Row(NamedTuple):
    name: str
    ours: Run
    ganak: Run
    start_up: float

    @property
    def late_by(self) -> float:
        return self.ours.seconds - FACTOR * self.ganak.seconds - self.start_up


def ganak_in_child(clauses: Packed, variables: int, own: int) -> Iterator[tuple[float, int]]:
    import pyganak

    lists, started, counter = list(unpack(clauses)), perf_counter(), pyganak.Counter()
    counter.new_vars(variables)
    counter.add_clauses(lists)
    if own < variables:
        counter.set_sampling_set(range(1, own + 1))
    yield 0.0, 0
    count = counter.count()
    yield perf_counter() - started, count


def ganak_alone(formula: satl0.Formula, limit: float) -> Run:
    cnf = to_cnf(formula)
    with Child(ganak_in_child, cnf.clauses.packed(), cnf.variables, formula.variables) as child:
        finish(child.next_result(), Deadline())
        try:
            return Run(*finish(child.next_result(), Deadline.after(limit)))
        except OutOfTime:
            return Run()


def by_satl0(path: Path, mode: str | None) -> Run:
    reading = ["--mode", mode] if mode == "1in3" else []
    run = satl0_process("count", path, "--json", "--time", LIMIT, *reading)
    fields = json.loads(run.output)
    return Run(run.seconds, fields["count"], fields["found_by"]) if fields["complete"] else Run()


def measured(name: str, path: Path, mode: str | None, trivial: Path) -> Row:
    formula = satl0.read(path, mode)

    def one_round() -> tuple[Run, Run, Run]:
        return by_satl0(path, mode), ganak_alone(formula, LIMIT), by_satl0(trivial, None)

    rounds = [one_round()]
    if sum(run.seconds for run in rounds[0][:2]) < QUICK:
        rounds += [one_round() for _ in range(1, RUNS_IF_QUICK)]
    counts = {run.count for each in rounds for run in each[:2]} - {None}
    assert len(counts) <= 1, f"{name} has the counts {counts}"
    ours, ganak, start_up = (
        side[0]._replace(seconds=median(run.seconds for run in side))
        for side in zip(*rounds, strict=True)
    )
    return Row(name, ours, ganak, start_up.seconds)


def shown(rows: Iterator[Row]) -> list[Row]:
    kept = []

    def cells(row: Row) -> list[object]:
        kept.append(row)
        times = (None if r.count is None else r.seconds for r in row[1:3])
        late = f"{row.late_by:.2f}" if row.late_by > 0 else ""
        return [row.name, row.ours.found_by or "", *times, late]

    table(["Formula", "Counted by", "satl0", "Ganak alone", "Late by"], map(cells, rows))
    return kept


def summarise(rows: list[Row]) -> None:
    finished = [row for row in rows if row.ganak.count is not None]
    late = [row.late_by for row in finished if row.late_by > 0]
    ours = sum(row.ours.count is not None for row in rows)
    print(f"\nOf {len(rows)} files, satl0 counts {ours} and Ganak {len(finished)}.")
    print(f"Start-up, which is the time for one clause: {median(r.start_up for r in rows):.2f} s.")
    print(
        f"Later than {FACTOR} times Ganak plus that: {len(late)}, by {max(late, default=0):.2f} s."
    )
    seconds = [sum(row[side].seconds for row in finished) for side in (1, 2)]
    print("On the files that Ganak counts: satl0 {:.1f} s, Ganak {:.1f} s.".format(*seconds))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def written(name: str, lines: list[str]) -> Path:
            (path := Path(folder, f"{name}.cnf")).write_text("\n".join(lines) + "\n")
            return path

        trivial = written("trivial", ["p cnf 2 1", "1 2 0"])
        shown(measured(name, written(name, lines), None, trivial) for name, lines in MADE.items())
        summarise(shown(measured(file.name, file.path, file.mode, trivial) for file in corpus()))
