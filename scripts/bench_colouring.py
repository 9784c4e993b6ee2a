"""Public graph colourings, beside Kissat, CaDiCaL and CP-SAT.

Usage: python scripts/bench_colouring.py GRAPHS [--moonshots] [--side NAME]... [--graph NAME]...

GRAPHS is a folder with COLOURS.tsv, which gives each graph's `path`, a number of colours that is
`too_few`, and one that is `enough`. satl0 gets the CNF with its at-most-one clauses, in disguise,
or the graph itself where that CNF would be too large. Kissat and CaDiCaL get the shorter CNF, in
its own order. CP-SAT gets exactly-one and at-most-one constraints. Each peer runs a second time
with a large clique precoloured, which it is given for free.
"""

import argparse
import csv
import json
import math
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import script_support  # isort: skip
import numpy as np
from disguise import disguised

from satl0.bench.measure import Measured, measure
from satl0.bench.peers.forms import prepare
from satl0.bench.peers.table import PEERS
from satl0.bench.scratch import scratch_folder
from satl0.colouring.cliques import CliqueSearch
from satl0.formats.graph import read_graph
from satl0.formats.write import write_dimacs
from satl0.formula.formula import Formula
from satl0.formula.graph import colour_variables
from satl0.reduction.colouring import colouring_cnf
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import finish

LIMIT, MOONSHOT_LIMIT, MOST_CLAUSES = 20, 60, 5_000_000
MOONSHOTS = {"DSJC500.9": 128, "flat300_28_0": 28, "queen11_11": 11, "queen13_13": 13}
# The first of these that is in the output tells how `pieces` came to its answer.
MEANS = {
    "all neighbours": "a clique",
    "exact-cover": "exact cover",
    "over them": "l1",
    "over all pieces": "equal weights",
    "l1 chose": "l1",
}
OWN = ("satl0", "pieces", "tabu")
OUTSIDE = {"Kissat": "kissat404", "CaDiCaL": "cadical300", "CP-SAT": "cpsat"}
SIDES = (*OWN, *(f"{peer}{clique}" for peer in OUTSIDE for clique in ("", " + clique")))


class Case:
    def __init__(self, path: Path, colours: int, is_enough: bool) -> None:
        self.path, self.colours, self.is_enough = path, colours, is_enough
        self.name, self.graph = path.name.split(".col")[0], read_graph(path, NEVER)
        self.is_moonshot = self.name.startswith("flat1000") or MOONSHOTS.get(self.name) == colours

    def command(self, side: str, folder: Path) -> list[object] | None:
        """None if this side has no way to answer."""
        if side not in OWN:
            peer, _, with_clique = side.partition(" + ")
            return self._peer(OUTSIDE[peer], bool(with_clique), folder / "peer.txt")
        satl0, vertices = [sys.executable, "-m", "satl0"], self.graph.vertices
        clauses = len(self.graph.edges) * self.colours + vertices * math.comb(self.colours, 2)
        if clauses + vertices > MOST_CLAUSES:
            command = [*satl0, "colour", self.path, "--colours", self.colours, "--json", "-n"]
            return command if side == "satl0" else None
        if side == "tabu" and not self.is_enough:
            return None
        if not (cnf := folder / "disguised.cnf").exists():
            with open(cnf, "wb") as file:
                plain = colouring_cnf(self.graph, self.colours, at_most_one=True)
                write_dimacs(disguised(plain, np.random.default_rng(0)), file)
        method = ["--fast"] if side == "satl0" else ["--method", side]
        return [*satl0, "solve", cnf, *method, "--json", "-n"]

    def _peer(self, name: str, with_clique: bool, file: Path) -> list[object]:
        has = colour_variables(self.graph.vertices, self.colours)
        formula = self._native if name == "cpsat" else colouring_cnf(self.graph, self.colours)
        if with_clique:
            cliques = CliqueSearch(self.graph, np.random.default_rng(0))
            finish(cliques.search(enough=self.colours + 1), NEVER)
            formula = formula.assuming(has[cliques.largest].diagonal().tolist())
        file.write_bytes(prepare(formula, PEERS[name].form).text)
        return [*PEERS[name].command(str(file), 0)]

    @cached_property
    def _native(self) -> Formula:
        has = colour_variables(self.graph.vertices, self.colours)
        cliques = covering_cliques(self.graph.matrix())
        at_most = [(row, 1) for clique in cliques for row in has[clique].T.tolist()]
        return Formula(exactly_one=has.tolist(), at_most=at_most)


def covering_cliques(adjacent: np.ndarray) -> Iterator[list[int]]:
    """Greedy cliques that together hold every edge."""
    missing = adjacent.copy()
    for first in range(len(adjacent)):
        while missing[first].any():
            clique, joinable = [first], adjacent[first].copy()
            while joinable.any():
                clique.append(int(np.where(joinable, missing[clique].sum(axis=0), -1).argmax()))
                joinable &= adjacent[clique[-1]]
            missing[np.ix_(clique, clique)] = False
            yield clique


def cases(folder: Path) -> Iterator[Case]:
    with open(folder / "COLOURS.tsv", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for column in ("too_few", "enough"):
        for row in filter(lambda row: row[column], rows):
            yield Case(folder / row["path"], int(row[column]), column == "enough")


def cell(case: Case, side: str, run: Measured) -> str | None:
    """None if there is no answer. A wrong one, or one of ours that wasn't checked, is an error."""
    answer = json.loads(run.output) if run.code in (0, 10, 20) and run.output else {}
    if answer.get("status", "UNKNOWN") == "UNKNOWN":
        return None
    assert (answer["status"] == "SATISFIABLE") == case.is_enough, f"{side} is wrong on {case.name}"
    assert side not in OWN or answer["checked_by"], f"{side}'s answer on {case.name} is unchecked"
    if side != "satl0":
        return f"{run.seconds:.1f}"
    told = " ".join(answer.get("story") or answer["seen"])
    means = next((f" by {name}" for words, name in MEANS.items() if words in told), "")
    return f"{run.seconds:.1f} ({answer['found_by']}{means}, {run.megabytes:,.0f} MB)"


def rows(chosen: list[Case], sides: list[str], limit: float) -> Iterator[list[object]]:
    answered = dict.fromkeys(sides, 0)
    for case in chosen:
        row: list[object] = [case.name, case.colours, "enough" if case.is_enough else "too few"]
        with scratch_folder() as folder:
            for side in sides:
                if (command := case.command(side, folder)) is None:
                    row.append("")
                    continue
                text = cell(case, side, measure([*map(str, command)], limit, math.inf, folder))
                answered[side] += text is not None
                row.append(text or "none")
        yield row
    yield [f"Answered, of {len(chosen)}", "", "", *answered.values()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("graphs", type=Path)
    parser.add_argument("--moonshots", action="store_true", help="run the hardest cases instead")
    parser.add_argument("--side", action="append", choices=SIDES)
    parser.add_argument("--graph", action="append")
    flags = parser.parse_args()
    chosen = [
        case
        for case in cases(flags.graphs)
        if case.is_moonshot == flags.moonshots and case.name in (flags.graph or [case.name])
    ]
    sides, limit = flags.side or list(SIDES), MOONSHOT_LIMIT if flags.moonshots else LIMIT
    script_support.table(["Graph", "Colours", "Which are", *sides], rows(chosen, sides, limit))
