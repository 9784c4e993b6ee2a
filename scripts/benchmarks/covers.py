"""Count the exact covers of DLX files with satl0, on one core and two, and with its peers.

The problems are Knuth's files, and some with multiplicities, which xcover doesn't take. A peer's
time is that of its quickest way to count. No time includes reading the file, imports, xcover's
compilation, or the encoding of the clauses that Ganak gets.
"""

import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import satl0
from satl0.base.errors import ChildFailed, OutOfTime
from satl0.base.opening import open_text
from satl0.runtime.child import Child
from satl0.runtime.deadline import Deadline
from satl0.runtime.turns import finish
from scripts.benchmarks.counts import ganak_alone
from scripts.benchmarks.support import hard_folder, table, timed
from scripts.multiplicity_problems import PROBLEMS

LIMIT = 15  # seconds for each of a peer's ways to count; satl0 must finish, so it has none
SECONDS_TO_GET_READY = 600
SECONDS_TO_WARM_UP = 1  # satl0 imports its engines at first use


class Problem(NamedTuple):
    options: list[list[str]]
    primary: list[str]
    secondary: list[str]
    bounds: dict[str, list[int]]  # the least and the most of each item with a multiplicity


class Run(NamedTuple):
    seconds: float
    count: int | None = None  # None if it did not finish in those seconds


def read_for_peers(path: Path) -> Problem:
    """Without satl0's reader, so that equal counts vouch for that too."""
    with open_text(path) as text:
        items, *options = (line for line in map(str.strip, text) if line and line[0] != "|")
    primary, _, secondary = (words.split() for words in items.partition(" | "))
    parts = [word.rpartition("|") for word in primary]
    limits = {name: [*map(int, times.split(":"))] for times, _, name in parts if times}
    bounds = {name: [numbers[0], numbers[-1]] for name, numbers in limits.items()}
    return Problem([*map(str.split, options)], [name for *_, name in parts], secondary, bounds)


def xcover_listing(problem: Problem) -> int:
    from xcover import covers

    return sum(1 for _ in covers(*problem[:3], colored=True))


def xcover_diagram(problem: Problem) -> int:
    """From its decision diagram, for which it remembers sub-problems."""
    from xcover import covers_zdd

    counts, root = {0: 0, 1: 1}, 0
    for root, _, without, with_option in covers_zdd(
        *problem[:3], colored=True, use_memo_cache=True
    ):
        counts[root] = counts[without] + counts[with_option]
    return counts[root]


def miniexact_listing(problem: Problem) -> int:
    from miniexact import miniexacts_c, miniexacts_m, miniexacts_x

    coloured = any(":" in entry for option in problem.options for entry in option)
    solver = miniexacts_m() if problem.bounds else miniexacts_c() if coloured else miniexacts_x()
    number = {name: solver.primary(name, *problem.bounds.get(name, ())) for name in problem.primary}
    number |= {name: solver.secondary(name) for name in problem.secondary}
    for option in problem.options:
        for name, _, colour in (entry.partition(":") for entry in option):
            solver.add(number[name], solver.color(colour) if colour else 0)
        solver.add(0)
    count, solve, found = 0, solver.solve, 10
    while solve() == found:
        count += 1
    return count


PEERS = {"xcover": (xcover_listing, xcover_diagram), "miniexact": (miniexact_listing,)}


def in_child(way: Callable[[Problem], int], problem: Problem) -> Iterator[object]:
    yield way(Problem([["a", "b:c"]], ["a"], ["b"], {}))  # compiles
    yield timed(way, problem)


def run_peer(peer: str, problem: Problem) -> Run:
    best = Run(LIMIT)
    if peer == "xcover" and problem.bounds:
        return Run(math.inf)
    for way in PEERS[peer]:
        try:
            with Child(in_child, way, problem) as child:
                assert finish(child.next_result(), Deadline.after(SECONDS_TO_GET_READY)) == 1
                result = finish(child.next_result(), Deadline.after(best.seconds))
        except OutOfTime:
            continue
        except ChildFailed as failure:
            if way is PEERS[peer][0]:
                raise
            print(f"{way.__name__} {failure}", file=sys.stderr)  # a diagram can outgrow memory
            continue
        if best.count not in (None, result[0]):  # xcover's diagram can differ from its own list
            print(f"{way.__name__} gave {result[0]}, not {best.count}", file=sys.stderr)
        elif result[1] < best.seconds:
            best = Run(result[1], result[0])
    return best


def run_ganak(path: Path) -> Run:
    seconds, count, _ = ganak_alone(satl0.read(path), LIMIT)
    return Run(min(seconds, LIMIT), count)


def run_satl0(path: Path, jobs: int) -> Run:
    counted, seconds = timed(satl0.count, satl0.read(path), jobs=jobs)
    assert counted.complete, counted.reason
    return Run(seconds, counted.count)


def compare(paths: list[Path]) -> None:
    leads, gains = [], []

    def cell(run: Run) -> object:
        if run.count is not None:
            return run.seconds
        return "" if math.isinf(run.seconds) else f"over {LIMIT} s"

    def row(path: Path) -> list[object]:
        one, two = run_satl0(path, 1), run_satl0(path, 2)
        peers = [run_peer(peer, read_for_peers(path)) for peer in PEERS]
        peers.append(run_ganak(path))
        assert {run.count for run in (two, *peers)} <= {one.count, None}, (path, one, two, peers)
        best = min(peers, key=lambda run: run.seconds)
        leads.append(best.seconds / one.seconds)
        gains.append(one.seconds / two.seconds)
        lead = f"over {math.floor(leads[-1]):,}" if best.count is None else leads[-1]
        covers = f"{one.count:,}"
        return [path.name.partition(".")[0], covers, *map(cell, (one, two, *peers)), lead]

    heads = ["File", "Covers", "satl0, one core", "satl0, two cores", *PEERS, "Ganak"]
    table([*heads, "Lead on one core"], map(row, paths))
    print(
        f"\nLead, with the limit as an unfinished peer's time: {geometric_mean(leads):.3g} in the"
    )
    print(
        f"geometric mean and {min(leads):.3g} at least. Second core: {geometric_mean(gains):.3g}."
    )


def main() -> None:
    paths = sorted((hard_folder() / "dlx").glob("*.dlx*"))
    satl0.count(satl0.read(paths[0]), time=SECONDS_TO_WARM_UP)
    compare(paths)
    with tempfile.TemporaryDirectory() as made:
        for name, text in PROBLEMS.items():
            Path(made, f"{name}.dlx").write_text(text())
        compare(sorted(Path(made).iterdir()))
