"""Small formulas, and answers to them that owe nothing to the code under test."""

import subprocess
import sys
import time
from itertools import product
from pathlib import Path

import numpy as np
import psutil

from satl0.engines.table import ENGINES
from satl0.formula.formula import Formula
from satl0.schedule.race import race

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "instances" / "examples"
TOO_DEEP_JSON = "[" * 10**6 + "]" * 10**6  # Python 3.15 can parse thousands of levels


def run_cli(*args, stdin=None, timeout=60):
    """Run `python -m satl0`, with the text `stdin` as its standard input."""
    command = [sys.executable, "-m", "satl0", *map(str, args)]
    return subprocess.run(
        command, input=stdin or "", capture_output=True, text=True, timeout=timeout
    )


def satisfies(formula, model):
    """Whether the literals of a full assignment are a model."""
    true = set(model)

    def count(row):
        return sum(literal in true for literal in row)

    return (
        all(true.intersection(clause) for clause in formula.clauses)
        and all(count(row) == 1 for row in formula.exactly_one)
        and all(count(row) <= bound for row, bound in formula.at_most)
        and all(count(row) % 2 for row in formula.xor)
        and all(_is_of_one_colour(*pair, true) for pair in formula.coloured)
    )


def _is_of_one_colour(row, colours, true):
    seen = [colour for literal, colour in zip(row, colours, strict=True) if literal in true]
    return len(seen) <= 1 or (len(set(seen)) == 1 and seen[0] != 0)


def assignments(variables):
    """Every assignment to the variables 1 to `variables`, as a list of literals."""
    return map(list, product(*((-v, v) for v in range(1, variables + 1))))


def brute_force(formula):
    """All models over the declared variables, each a list of literals in variable order."""
    return [model for model in assignments(formula.variables) if satisfies(formula, model)]


def random_formula(
    rng, variables=6, clauses=5, exactly_one=2, widest=6, at_most=0, xor=0, coloured=0
):
    """A formula of at most these sizes, from a NumPy Generator; about half are satisfiable.

    Literals are drawn independently, so repeats, tautologies and unused variables all occur.
    Rows have any width up to `widest`, and now and then none. Bounds run from -1 to the width.
    """
    n = int(rng.integers(1, variables + 1))

    def row():
        width = 0 if rng.random() < 0.03 else rng.integers(1, widest + 1)
        return (rng.integers(1, n + 1, width) * rng.choice([-1, 1], width)).tolist()

    def rows(most):
        return [row() for _ in range(rng.integers(most + 1))]

    def bound(row):
        return -1 if rng.random() < 0.03 else int(rng.integers(len(row) + 1))

    return Formula(
        rows(clauses),
        rows(exactly_one),
        variables=n,
        at_most=[(each, bound(each)) for each in rows(at_most)] if at_most else [],
        xor=rows(xor) if xor else [],
        coloured=[(each, rng.integers(3, size=len(each))) for each in rows(coloured)]
        if coloured
        else [],
    )


def planted_3sat(n, m, seed):
    """A random 3SAT formula with n variables and m clauses, and the literals of a model."""
    rng = np.random.default_rng(seed)
    model = (np.arange(1, n + 1) * rng.choice([-1, 1], n)).tolist()
    true, clauses = set(model), []
    while len(clauses) < m:
        clause = ((rng.choice(n, 3, replace=False) + 1) * rng.choice([-1, 1], 3)).tolist()
        if true.intersection(clause):
            clauses.append(clause)
    return Formula(clauses, variables=n), model


def random_dimacs(rng, kinds=("", "", "x", "k", "<=", ">=", "="), comments=True):
    """The text of a small file with these kinds of line, and now and then comments on counting."""
    variables, lines = int(rng.integers(1, 8)), []
    for kind in rng.choice(kinds, rng.integers(4)):
        width = rng.integers(1, 8)
        row = " ".join(map(str, rng.integers(1, variables + 1, width) * rng.choice([-1, 1], width)))
        bound = rng.integers(width + 1)
        ending_in_zero = {"": f"{row} 0", "x": f"x {row} 0", "k": f"k {bound} {row} 0"}
        lines.append(ending_in_zero.get(kind, f"{row} {kind} {bound}"))
    lines.insert(0, f"p {rng.choice(['cnf', 'cnf', '1in3'])} {variables} {len(lines)}")
    if comments and rng.random() < 0.4:
        shown = np.flatnonzero(rng.random(variables) < 0.6) + 1
        lines.append(" ".join(["c p show", *map(str, shown), "0"]))
    if comments and rng.random() < 0.3:
        lines.append(f"c MUST MULTIPLY BY {rng.integers(2, 9)} 0")
    return "\n".join(lines) + "\n"


def random_dlx(rng):
    """The text of a small DLX file, with colours, and options that have no primary item."""
    lines = ["a b c | x y"]
    for _ in range(rng.integers(4, 11)):
        items = rng.choice(list("abcxy"), rng.choice([1, 1, 2, 3]), replace=False)
        colours = [rng.choice(["", ":r", ":g"]) if item in "xy" else "" for item in items]
        lines.append(" ".join(map("".join, zip(items, colours, strict=True))))
    return "\n".join(lines) + "\n"


def raced(task, *names):
    """The finding of these engines, whatever they expect of the formula."""
    return race(task, [ENGINES[name].insisting() for name in names])


def eventually(condition):
    for _ in range(1000):
        if result := condition():
            return result
        time.sleep(0.02)
    raise AssertionError("it never happened")


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
