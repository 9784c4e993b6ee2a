"""Make instances/showcase again: four formulas, and the graph of one of them."""

import subprocess
import sys
from itertools import combinations, product
from pathlib import Path

import numpy as np

import satl0
from satl0.formats import manifest
from satl0.formats.write import write_dimacs
from satl0.formula.graph import Graph
from satl0.reduction.colouring import colouring_cnf

FOLDER = Path(__file__).parents[1] / "instances" / "showcase"
EXAMS = FOLDER.parent / "graphs" / "exams.col"


def pigeons(holes: int) -> list[list[int]]:
    """One pigeon more than holes, and no two in a hole."""
    seats = np.arange(1, holes * (holes + 1) + 1).reshape(-1, holes)
    return seats.tolist() + [
        [-a, -b] for hole in seats.T.tolist() for a, b in combinations(hole, 2)
    ]


def tseitin(vertices: int) -> list[list[int]]:
    """The edges of two random cycles, with an even number chosen at all vertices but one."""
    rng, edges_at = np.random.default_rng(0), [[] for _ in range(vertices)]
    cycles = [rng.permutation(vertices) for _ in range(2)]
    edges = [edge for cycle in cycles for edge in zip(cycle, np.roll(cycle, 1), strict=True)]
    for number, edge in enumerate(edges, 1):
        for vertex in edge:
            edges_at[vertex].append(number)
    return [
        [sign * edge for sign, edge in zip(signs, own, strict=True)]
        for vertex, own in enumerate(edges_at)
        for signs in product([1, -1], repeat=len(own))
        if signs.count(-1) % 2 != (vertex == 0)
    ]


def exams(count: int, students: int) -> Graph:
    """Each student sits four random exams, and any two of those are neighbours."""
    rng = np.random.default_rng(0)
    sat = [rng.choice(count, 4, replace=False) for _ in range(students)]
    return Graph.of_pairs(count, np.array([[*combinations(four, 2)] for four in sat]))


def write_graph(graph: Graph, path: Path) -> None:
    lines = [f"p edge {graph.vertices} {len(graph.edges)}"]
    lines += [f"e {u} {v}" for u, v in (graph.edges + 1).tolist()]
    path.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    write_graph(clashes := exams(45, 300), EXAMS)
    one_slot_short = colouring_cnf(clashes, satl0.colour(EXAMS).lower - 1).clauses
    refuted = {"pigeons.cnf": pigeons(20), "tseitin.cnf": tseitin(100), "exams.cnf": one_slot_short}
    for name, clauses in refuted.items():
        with open(FOLDER / name, "wb") as file:
            write_dimacs(satl0.Formula(clauses), file)
        manifest.update(FOLDER, {name: manifest.Entry(expected="UNSAT")})
    square = ["generate", "latin", "-n", "45", "--holes", "0.32", "--balanced"]
    subprocess.run([sys.executable, "-m", "satl0", *square, "-o", FOLDER / "latin.dlx"], check=True)
    manifest.update(FOLDER, {"latin.dlx": manifest.Entry(expected="SAT")})
