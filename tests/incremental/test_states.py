"""satl0.Solver passes for PySAT's in every state, under every name."""

import subprocess
import sys
from itertools import groupby

import numpy as np
import pytest
from pysat import solvers
from pysat.formula import WCNF, CNFPlus, WCNFPlus

import satl0
from satl0.incremental import stateful as cdcl
from satl0.schedule.head_start import HeadStart
from tests.hard_formulas import pigeons
from tests.incremental.machine import NAMES, Machine

LIKE_MINISAT = ["m22", "mgh", "mep", "g3", "g4", "gc4", "mcb", "mcm", "mpl", "mg3"]


@pytest.mark.parametrize("name", NAMES)
def test_random_calls_agree(name):
    for seed in range(20):
        Machine(name, seed).run(60)


@pytest.mark.parametrize("name", ["m22", "mgh", "g4", "mpl", "lgl"])
def test_random_calls_agree_when_each_counts_as_hard(name, monkeypatch):
    monkeypatch.setattr(cdcl, "_FIRST_CONFLICTS", 1)
    monkeypatch.setattr(cdcl, "_FIRST_CADICAL_CONFLICTS", 1)
    monkeypatch.setattr(HeadStart, "run", lambda _self, _search, _size, _end, race: race())
    for seed in range(8):
        Machine(name, seed, is_same_search=False).run(60)


@pytest.mark.parametrize("name", LIKE_MINISAT)
@pytest.mark.parametrize("no_return", [True, False])
def test_a_conflict_is_reported_and_voids_the_model(name, no_return):
    for kind in (solvers.Solver, satl0.Solver):
        with kind(name) as solver:
            assert solver.add_clause([4], no_return=False) is True
            assert solver.solve()
            solver.add_clause([1, 2])
            assert solver.get_model()[3] == 4
            assert solver.add_clause([-4], no_return) is (None if no_return else False)
            assert solver.get_model() is None and solver.get_status() is False


def test_a_void_model_stays_void_after_delete():
    with satl0.Solver(bootstrap_with=[[4]]) as solver:
        assert solver.solve()
        solver.add_clause([-4])
    assert solver.get_model() is None and solver.get_status() is False


@pytest.mark.parametrize("name", ["m22", "mpl"])
def test_an_engines_refutation_counts_as_a_conflict(name):
    solver = satl0.Solver(name, pigeons(20), time=60)
    assert not solver.solve() and solver.answer.found_by == "counting"
    assert solver.add_clause([1, 2], no_return=False) is False
    assert solver.propagate([1]) == (False, [])


@pytest.mark.parametrize("name", LIKE_MINISAT)
@pytest.mark.parametrize("lifting", [-1, 0])
def test_lifting_one_budget_lifts_both(name, lifting):
    for limited, lifted in [("prop_budget", "conf_budget"), ("conf_budget", "prop_budget")]:
        solver = satl0.Solver(name, pigeons(6))
        getattr(solver, limited)(5)
        assert solver.solve_limited() is None
        getattr(solver, lifted)(lifting)
        assert solver.solve_limited() is False


@pytest.mark.parametrize(("name", "later"), [("m22", None), ("mpl", None), ("g3", True)])
def test_only_glucose_answers_easy_calls_on_a_spent_budget(name, later):
    clauses = [[*clause, 100] for clause in pigeons(7).clauses]
    for kind in (solvers.Solver, satl0.Solver):
        with kind(name, clauses) as solver:
            solver.conf_budget(10)
            assert solver.solve_limited([-100]) is None
            assert solver.solve_limited([100]) is later


def test_repeated_assumptions_abort_nothing():
    program = f"""
import satl0
for name in {NAMES}:
    for assumed in ([1] * 8, [1] * 5000, [1, -1] * 50, [4, 1] * 50):
        solver = satl0.Solver(name, [[2, 3], [2, -3], [-2, 3], [-2, -3], [4]])
        solver.propagate(assumed)
        assert solver.solve(assumed) is solver.solve_limited(assumed) is False
        assert not list(solver.enum_models(assumed))
        solver.delete()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_no_repeated_assumption_reaches_the_checker_or_the_search_for_a_core(monkeypatch):
    seen, solve = [], solvers.Minisat22.solve_limited

    def watch(solver, assumptions=(), expect_interrupt=False):
        seen.append(list(assumptions))
        return solve(solver, assumptions, expect_interrupt)

    monkeypatch.setattr(solvers.Minisat22, "solve_limited", watch)
    assert satl0.Solver(bootstrap_with=[[1, 2]]).solve([1, 1])
    assert satl0.solve([[1, 1, 2], [-1, -1], [-2, -2], [2, 3]], core=True).core_is_minimal
    assert len(list(satl0.models([[1, 1, 2]], assume=[1, 1]))) == 2
    assert any(seen) and all(len(set(each)) == len(each) for each in seen)


def models_of(source):
    return sorted(satl0.Solver(bootstrap_with=source).enum_models())


def test_each_clause_of_a_generator_is_read_as_it_arrives():
    def refilled(clause):
        for variable in (1, 2):
            clause[:] = [variable]
            yield clause

    assert models_of(refilled([])) == [[1, 2]]
    assert models_of((sign * variable for sign in [1]) for variable in (1, 2)) == [[1, 2]]
    assert models_of(group for _, group in groupby([1, -2])) == [[1, -2]]


@pytest.mark.parametrize("kind", [list, tuple, frozenset, iter, np.array])
def test_an_at_most_pair_may_hold_any_collection(kind):
    assert models_of([[1, 2], (kind([1, 2]), np.int64(1))]) == [[-1, 2], [1, -2]]


@pytest.mark.parametrize("name", ["m22", "cd19"])
def test_any_integer_is_a_bound(name):
    solver = satl0.Solver(name, [[1], [2]])
    solver.add_atmost([1, 2], 10**30)
    assert solver.solve()
    solver.add_atmost([3], -(10**30))
    assert not solver.solve()


def weighted(kind):
    formula = kind()
    formula.append([-1], weight=3)
    return formula


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("add_clause", ([-1], [3])),
        ("add_clause", ([[-1, 3], 1],)),
        ("add_clause", (np.array([True, False]),)),
        ("add_clause", (np.array([1, 0, 1]),)),
        ("add_clause", (np.array([-1.0]),)),
        ("add_atmost", ([1, 3], True)),
        ("add_atmost", ([1, 3], 0.5)),
        ("add_atmost", ([1, 3], 0, False)),
        ("add_xor_clause", ([1, 3], -1)),
        ("add_xor_clause", ([1, 3], 2)),
        ("add_xor_clause", ([1, 3], "False")),
        ("add_xor_clause", ([1], [3])),
        ("append_formula", ([[1, 3], 0],)),
        ("append_formula", ([[[-1], [3]]],)),
        ("append_formula", ([[-1], [[1, 3], True]],)),
        ("append_formula", ([[-1]], [[3]])),
        ("append_formula", (np.eye(3, dtype=bool),)),
        ("append_formula", (weighted(WCNF),)),
        ("append_formula", (weighted(WCNFPlus),)),
        ("solve_limited", ([3], 5)),
        ("solve_limited", ([3], [1])),
        ("propagate", ([3], [1])),
        ("set_phases", ([True, False],)),
        ("set_phases", ([1, 3], [0, 1])),
        ("conf_budget", (True,)),
        ("prop_budget", (1.5,)),
    ],
)
def test_an_argument_with_two_readings_is_refused_and_changes_nothing(method, arguments):
    solver = satl0.Solver(bootstrap_with=[[1, 2]])
    with pytest.raises(satl0.InputError):
        getattr(solver, method)(*arguments)
    assert len(list(solver.enum_models())) == 3


@pytest.mark.parametrize("shown", [[True], np.array([True, True]), [1, 0], [1.0], {1: 0}, b"\x01"])
def test_a_projection_holds_variables_and_is_no_mask(shown):
    with pytest.raises(satl0.InputError, match="projection"):
        next(satl0.Solver(bootstrap_with=[[1, 2]]).enum_models(projection=shown))


def test_weights_in_a_cnfplus_are_not_dropped():
    plus = CNFPlus()
    plus.append([[1, 2], 2, [2, 2]], is_atmost=True)
    with pytest.raises(NotImplementedError, match="weights"):
        satl0.Solver(bootstrap_with=plus)
