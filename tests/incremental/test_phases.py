"""Where PySAT always follows the phases, all-false phases give minimal models."""

from random import Random

import pytest

import satl0

keeping_names = pytest.mark.parametrize("name", ["minisat-gh", "lingeling", "minisat-ep"])


def true_in(solver):
    return {literal for literal in solver.get_model() if literal > 0}


@pytest.mark.parametrize(
    ("name", "hard"), [("minisat-gh", False), ("lingeling", False), ("mep", False), ("ergo", True)]
)
def test_an_earlier_model_does_not_override_them(name, hard):
    solver = satl0.Solver(name, [[1, 2, 3]])
    solver.set_phases([-1, -2, -3], hard)
    assert solver.solve([1, 2, 3]) and true_in(solver) == {1, 2, 3}
    assert solver.solve() and len(true_in(solver)) == 1


@keeping_names
def test_the_variables_of_an_encoding_do_not_override_them(name):
    for seed in range(10):
        rng, solver = Random(seed), satl0.Solver(name)
        rows = [rng.sample(range(1, 41), 14) for _ in range(6)]
        for row in rows:
            solver.add_atmost([-variable for variable in row], len(row) - 5)  # at least five
        solver.set_phases(range(-1, -41, -1))
        for assumed in (rng.sample(range(1, 41), 20), []):
            assert solver.solve(assumed)
        true = true_in(solver)
        assert true == {v for row in rows if len(true.intersection(row)) == 5 for v in row} & true


@keeping_names
def test_an_engines_model_does_not_override_them(name):
    """CDCL is lost in the random clauses, and the walk's first model would serve both calls."""
    pytest.importorskip("satl0.engines.walk_kernel", reason="no compiler")
    rng, extra = Random(0), set(range(3001, 3009))
    rows = [[v * rng.choice((1, -1)) for v in rng.sample(range(1, 3001), 3)] for _ in range(12_000)]
    solver = satl0.Solver(name, [*rows, extra], time=60)
    assert solver.solve(extra) and solver.answer.found_by == "walk"
    solver.set_phases(-variable for variable in extra)
    assert solver.solve() and len(true_in(solver) & extra) == 1
    assert solver.answer.found_by == "walk"


def test_no_model_is_given_if_time_ends_before_it_is_known_to_follow_them():
    rng = Random(0)
    rows = [[v * rng.choice((1, -1)) for v in rng.sample(range(2, 700), 3)] for _ in range(3400)]
    solver = satl0.Solver("lingeling", [[1, *row] for row in rows])
    solver.set_phases([-1])
    assert solver.solve_limited(time=0.3) is None and solver.get_model() is None
