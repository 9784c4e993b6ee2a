"""Listing all models from Python, checks included, beside a blocking loop over PySAT."""

import sys
from itertools import combinations
from time import perf_counter

from numpy.random import default_rng
from pysat.solvers import Solver

import satl0
from scripts.benchmarks.support import table

PEERS = ("cadical153", "minisat22")  # the solver that satl0 lists with, and PySAT's default


def queens(size: int) -> list[list[int]]:
    squares = {(r, c): r * size + c + 1 for r in range(size) for c in range(size)}
    clauses = [[squares[r, c] for c in range(size)] for r in range(size)]
    clauses += [[squares[r, c] for r in range(size)] for c in range(size)]
    for (r, c), (s, d) in combinations(squares, 2):
        if r == s or c == d or abs(r - s) == abs(c - d):
            clauses.append([-squares[r, c], -squares[s, d]])
    return clauses


def random_3sat(variables: int, ratio: float) -> list[list[int]]:
    """The first satisfiable formula that seed 0 gives."""
    rng = default_rng(0)
    while True:
        clauses = [
            ((rng.permutation(variables)[:3] + 1) * rng.choice([-1, 1], 3)).tolist()
            for _ in range(round(variables * ratio))
        ]
        with Solver(bootstrap_with=clauses) as solver:
            if solver.solve():
                return clauses


CASES = {
    "queens-12": lambda: queens(12),
    "3sat-40": lambda: random_3sat(40, 3.0),
    "3sat-100": lambda: random_3sat(100, 4.0),
    "3sat-150": lambda: random_3sat(150, 4.3),
}
MOST_MODELS = 30_000


def by_blocking(clauses: list[list[int]], name: str) -> int:
    listed = 0
    with Solver(name=name, bootstrap_with=clauses) as solver:
        while listed < MOST_MODELS and solver.solve():
            solver.add_clause([-literal for literal in solver.get_model()])
            listed += 1
    return listed


def by_satl0(clauses: list[list[int]]) -> int:
    with satl0.models(clauses) as models:
        return sum(1 for _ in zip(range(MOST_MODELS), models, strict=False))


def row(case: str) -> list[object]:
    clauses, counts, seconds = CASES[case](), set(), []
    for peer in (None, *PEERS):
        started = perf_counter()
        counts.add(by_blocking(clauses, peer) if peer else by_satl0(clauses))
        seconds.append(f"{perf_counter() - started:.2f}")
    if len(counts) > 1:
        sys.exit(f"{case}: the lists differ in length: {counts}")
    return [case, *counts, *seconds]


def main() -> None:
    by_satl0(queens(4))  # imports are not timed
    table(("Formula", "Models", "satl0", *PEERS), map(row, CASES))
