"""Calls that outlast CDCL's first try: the engines, the limits and Ctrl-C."""

import _thread
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from pysat.card import CardEnc

import satl0
from satl0.base.status import Stop
from satl0.incremental import racing
from satl0.proof.finding import found_model
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import finish

both_kinds = pytest.mark.parametrize("name", ["m22", "cd19"])


@pytest.fixture(autouse=True)
def no_child_process(monkeypatch):
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.fail("a child"))


def pigeons(solver, form="clauses", holes=30, guard=()):
    seats = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    solver.append_formula([[*row, *guard] for row in seats])
    for hole in map(list, zip(*seats, strict=True)):
        if form == "clauses":
            solver.append_formula(combinations([-seat for seat in hole], 2))
        elif form == "CardEnc":
            solver.append_formula(CardEnc.atmost(hole, 1, top_id=solver.nof_vars()))
        else:
            solver.add_atmost(hole, 1)
    return solver


def hard_for_all(name, **options):
    """Random clauses that hold only if variable 1 is true. Nobody refutes them in a test's time."""
    rng = Random(0)
    rows = [[v * rng.choice((1, -1)) for v in rng.sample(range(2, 700), 3)] for _ in range(3400)]
    return satl0.Solver(name, [[1, *row] for row in rows], **options)


def parities(vertices, seed):
    """Tseitin's formula on a random graph of degree 4, whose charges add up to an odd number."""
    edges, place = range(1, 2 * vertices + 1), Random(seed).sample(range(vertices), vertices)
    for vertex in range(vertices):  # on two cycles, each through all vertices
        first, second = edges[:vertices], edges[vertices:]
        star = first[vertex - 1], first[vertex], second[place[vertex] - 1], second[place[vertex]]
        for signs in product((1, -1), repeat=4):
            if signs.count(-1) % 2 == (vertex > 0):
                yield [edge * sign for edge, sign in zip(star, signs, strict=True)]


@both_kinds
@pytest.mark.parametrize("form", ["clauses", "CardEnc", "add_atmost"])
def test_pigeons_are_counted(name, form):
    solver = pigeons(satl0.Solver(name, time=60), form)
    for _ in range(2):  # CDCL must not get the credit the second time
        assert solver.solve() is False and solver.get_core() is None
        assert (solver.answer.found_by, solver.answer.checked_by) == ("counting", ("certificate",))


def test_parities_are_eliminated():
    solver = satl0.Solver(bootstrap_with=parities(100, seed=1), time=60)
    assert not solver.solve() and solver.answer.found_by == "parity"


def test_a_certificate_gives_the_core():
    solver = pigeons(satl0.Solver(time=60), guard=[-1000])
    assert not solver.solve([1001, 1000, -1002]) and solver.get_core() == [1000]
    assert solver.answer.checked_by == ("certificate",)
    assert solver.solve([1001]) and -1000 in solver.get_model()


def test_an_engines_model_is_used_while_it_holds():
    rng, solver = Random(0), satl0.Solver(time=60)
    hidden = [v * rng.choice((1, -1)) for v in range(1, 201)]
    for _ in range(190):
        solver.add_xor_clause(rng.sample(hidden, 7))
    assert solver.solve([hidden[0]]) and solver.answer.found_by == "parity"
    first = solver.get_model()
    assert solver.solve() and (solver.get_model(), solver.answer.found_by) == (first, "parity")
    solver.add_clause([-literal for literal in first])
    assert solver.solve() and solver.get_model() != first


def test_a_wrong_model_from_an_engine_is_not_believed(monkeypatch):
    monkeypatch.setattr(racing, "race", lambda *_: found_model(np.array([2]), by="walk"))
    solver = hard_for_all("m22")

    def interrupt(*_, **__):
        solver.interrupt()

    monkeypatch.setattr(racing.warnings, "warn", interrupt)
    assert solver.solve_limited([-1], time=60) is None and solver.answer.stopped == Stop.INTERRUPT


@both_kinds
def test_the_time_limit_leaves_it_usable_and_keeps_its_progress(name):
    solver = hard_for_all(name, time=0.3, use_timer=True)
    with pytest.raises(TimeoutError):
        solver.solve([-1])
    assert solver.answer.stopped == Stop.TIME_LIMIT and solver.get_status() is None
    conflicts = solver.accum_stats()["conflicts"]
    assert solver.solve_limited([-1], time=0.05) is None
    assert solver.accum_stats()["conflicts"] > conflicts > 0
    assert solver.time_accum() > solver.time() > 0
    assert solver.solve([1], time=60)


@both_kinds
@pytest.mark.parametrize("seconds", [0.02, 0.3])
def test_ctrl_c_leaves_it_usable(name, seconds):
    solver = hard_for_all(name)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(seconds, _thread.interrupt_main).start()
        solver.solve([-1], time=60)
    assert solver.get_model() is None and solver.solve([1])


@both_kinds
def test_an_interrupt_holds_until_it_is_cleared(name):
    solver = hard_for_all(name, time=60)
    threading.Timer(0.05, solver.interrupt).start()
    assert solver.solve_limited([-1], expect_interrupt=True) is None
    assert solver.answer.stopped == Stop.INTERRUPT and solver.solve_limited([1]) is None
    solver.clear_interrupt()
    assert solver.solve_limited([1])


@both_kinds
@pytest.mark.parametrize("budget", [50, 4000])
def test_a_budget_ends_only_a_limited_call(name, budget):
    solver = hard_for_all(name)
    solver.conf_budget(budget)
    assert solver.solve_limited([-1]) is None and solver.get_core() is None
    assert budget <= solver.accum_stats()["conflicts"] < budget + 100
    solver.conf_budget(1)
    assert not solver.solve([-1, *range(2, 40)])


def test_a_budget_of_propagations():
    solver = hard_for_all("m22")
    solver.prop_budget(5000)
    assert solver.solve_limited([-1]) is None
    assert 5000 <= solver.accum_stats()["propagations"] < 10_000


def test_engines_that_keep_failing_are_not_asked_on_every_call(monkeypatch):
    asked = []

    def lose(_task, _engines, search):
        asked.append(True)
        return finish(search, NEVER)

    monkeypatch.setattr(racing, "race", lose)
    monkeypatch.setattr("satl0.schedule.policy.START", 0.02)
    monkeypatch.setattr("satl0.schedule.policy.LOOK", 0)
    monkeypatch.setattr("satl0.schedule.policy.SHARE", 1e-3)
    solver = hard_for_all("cd19")
    for _ in range(12):
        solver.conf_budget(3000)
        assert solver.solve_limited([-1]) is None
    assert 0 < len(asked) < 10  # how many depends on the machine's speed


def test_solvers_work_side_by_side_in_threads():
    def finder(name):
        solver = pigeons(satl0.Solver(name, time=60), holes=15)
        return solver.solve(), solver.answer.found_by

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(finder, ["m22", "g4", "cd19"])) == {(False, "counting")}
