"""Public graph colourings, beside Kissat, CaDiCaL and CP-SAT.

The folder `graphs` has COLOURS.tsv, which gives each graph's `path`, a number of colours that is
`too_few`, and one that is `enough`. satl0 gets the CNF with its at-most-one clauses, in disguise,
or the graph itself where that CNF would be too large. Kissat and CaDiCaL get the shorter CNF, in
its own order. CP-SAT gets exactly-one and at-most-one constraints. Each peer also gets a large
clique precoloured, and the time to find that clique isn't counted.
"""

import csv
import json
import math
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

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
from scripts.benchmarks.disguise import disguised
from scripts.benchmarks.support import LIMIT, hard_folder, solved_and_par2, table

MOST_CLAUSES = 5_000_000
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
SIDES = (*OWN, *OUTSIDE)


class Case:
    def __init__(self, path: Path, colours: int, is_enough: bool) -> None:
        self.path, self.colours, self.is_enough = path, colours, is_enough
        self.name, self.graph = path.name.split(".col")[0], read_graph(path, NEVER)

    def command(self, side: str, folder: Path) -> list[object] | None:
        """None if this side has no way to answer."""
        if side not in OWN:
            return self._peer(OUTSIDE[side], folder / "peer.txt")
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

    def _peer(self, name: str, file: Path) -> list[object]:
        has = colour_variables(self.graph.vertices, self.colours)
        formula = self._native if name == "cpsat" else colouring_cnf(self.graph, self.colours)
        formula = formula.assuming(has[self._clique].diagonal().tolist())
        file.write_bytes(prepare(formula, PEERS[name].form).text)
        return [*PEERS[name].command(str(file), 0)]

    @cached_property
    def _clique(self) -> np.ndarray:
        cliques = CliqueSearch(self.graph, np.random.default_rng(0))
        finish(cliques.search(enough=self.colours + 1), NEVER)
        return cliques.largest

    @property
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


def answer_in(run: Measured, case: Case, side: str) -> dict | None:
    """None if there is no answer. A wrong one, or one of ours that wasn't checked, is an error."""
    answer = json.loads(run.output) if run.code in (0, 10, 20) and run.output else {}
    if answer.get("status", "UNKNOWN") == "UNKNOWN":
        return None
    assert (answer["status"] == "SATISFIABLE") == case.is_enough, f"{side} is wrong on {case.name}"
    assert side not in OWN or answer["checked_by"], f"{side}'s answer on {case.name} is unchecked"
    return answer


def credit(answer: dict) -> str:
    told = " ".join(answer.get("story") or answer["seen"])
    means = next((f" by {name}" for words, name in MEANS.items() if words in told), "")
    return answer["found_by"] + means


def measured(case: Case) -> tuple[dict[str, float | None], str | None]:
    """Each side's time, or None if it has no answer, and who found satl0's answer."""
    times, found_by = dict.fromkeys(SIDES), None
    with scratch_folder() as folder:
        for side in SIDES:
            if command := case.command(side, folder):
                run = measure([*map(str, command)], LIMIT, math.inf, folder)
                if answer := answer_in(run, case, side):
                    times[side] = run.seconds
                    found_by = credit(answer) if side == "satl0" else found_by
    return times, found_by


def main() -> None:
    groups: dict[str, list[dict[str, float | None]]] = {"too few": [], "enough": []}

    def row(case: Case) -> list[object]:
        times, found_by = measured(case)
        groups[verdict := "enough" if case.is_enough else "too few"].append(times)
        return [case.name, case.colours, verdict, found_by, *times.values()]

    heads = ["Graph", "Colours", "Which are", "Found by", *SIDES]
    table(heads, map(row, cases(hard_folder() / "graphs")))
    totals = (
        [verdict, len(group), *(solved_and_par2([t[side] for t in group]) for side in SIDES)]
        for verdict, group in groups.items()
    )
    table(["The colours are", "Cases", *SIDES], totals)
