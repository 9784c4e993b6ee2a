"""Constraints on tens of thousands of literals are solved, and checked, in linear size."""

import tracemalloc

import numpy as np
import pytest

import satl0
from satl0 import Formula, check
from satl0.base.status import Status
from satl0.checker.model import LoadedFormula
from satl0.formula.rows import Rows
from satl0.runtime.deadline import NEVER
from tests.helpers import run_cli, satisfies

pytest.importorskip("satl0.engines.walk_kernel", reason="no compiler")

WIDTH = 80_000
ROW = list(range(1, WIDTH + 1))
NEGATED = [-literal for literal in ROW]
AT_LEAST, AT_MOST = (NEGATED, WIDTH - 30_000), (ROW, 30_000)


def random_rows(count, width):
    rng = np.random.default_rng(0)
    return (rng.integers(1, WIDTH, (count, width)) * rng.choice([-1, 1], (count, width))).tolist()


FORMULAS = {
    "at least": lambda: Formula(at_most=[AT_LEAST]),
    "at most": lambda: Formula(at_most=[AT_MOST]),
    "exactly": lambda: Formula(at_most=[AT_LEAST, AT_MOST]),
    "several": lambda: Formula(at_most=[(row, 18_000) for row in random_rows(4, 40_000)]),
    "beside clauses": lambda: Formula(random_rows(20_000, 3), at_most=[AT_LEAST, AT_MOST]),
    "beside an exactly-one": lambda: Formula([], [[1, 2, 3]], at_most=[AT_LEAST, AT_MOST]),
    "an XOR": lambda: Formula(xor=[ROW]),
    "one, as two bounds": lambda: Formula(at_most=[(ROW, 1), (NEGATED, WIDTH - 1)]),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_wide_rows_get_a_checked_model(name):
    formula = FORMULAS[name]()
    answer = satl0.solve(formula, time=60)
    assert answer.status == Status.SAT and answer.checked_by
    assert satisfies(formula, answer.model)


def test_memory_follows_the_row():
    formula = Formula(at_most=[AT_LEAST])
    tracemalloc.start()
    try:
        status = satl0.solve(formula, time=60).status
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert status == Status.SAT and peak < 2000 * WIDTH


def test_a_wide_line_is_solved_from_a_file():
    line = " ".join(map(str, ROW))
    result = run_cli("solve", "-", "-n", "--fast", stdin=f"p cnf+ {WIDTH} 1\n{line} >= 30000\n")
    assert "s SATISFIABLE" in result.stdout


def test_wide_bounds_that_clash_are_refuted():
    answer = satl0.solve(Formula(at_most=[AT_LEAST, (ROW, 29_999)]), method="counting", time=60)
    assert (answer.status, answer.checked_by) == (Status.UNSAT, ("certificate",))


@pytest.mark.parametrize("true", [0, 29_999, 30_000, 30_001, WIDTH])
def test_the_check_of_a_wide_row_is_exact(true):
    model = NEGATED[: WIDTH - true] + ROW[WIDTH - true :]
    assert satl0.check(Formula(at_most=[AT_LEAST, AT_MOST]), model) == (true == 30_000)


def test_the_walk_counts_repeated_and_opposite_literals():
    rng = np.random.default_rng(0)
    for _ in range(100):
        planted = np.arange(1, 21) * rng.choice([-1, 1], 20)
        rows = rng.integers(1, 21, (3, 30)) * rng.choice([-1, 1], (3, 30))
        tight = [(row, int(np.isin(row, planted).sum())) for row in np.vstack([rows, -rows])]
        formula = Formula([planted[:2]], [[planted[0], *-planted[1:]]], at_most=tight[:4])
        answer = satl0.solve(formula, method="walk", time=60)
        assert answer.found_by == "walk" and satisfies(formula, answer.model)


@pytest.mark.parametrize("kind", ["clauses", "exactly_one"])
@pytest.mark.parametrize("true", [None, 1, 500, 501, 1700])
def test_any_literal_satisfies_a_wide_row_and_none_does_not(kind, true):
    row = list(range(1, 1701))
    formula = Formula(**{kind: [row]})
    assert check(formula, [v if v == true else -v for v in row]) is (true is not None)
    with LoadedFormula(formula, NEVER) as loaded:
        assert list(loaded.confirms_each(Rows.of([[true] if true else []]))) == [true is not None]
