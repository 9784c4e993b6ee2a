"""A time limit and Ctrl-C hold whichever solver runs, and leave nothing running."""

import os
import signal
import subprocess
import sys
import threading
from time import monotonic, sleep

import pytest

import satl0
from satl0.incremental import racing
from tests.hard_formulas import small_cover

GENEROUS = 5  # seconds; a solver that misses its limit takes from ten seconds to minutes


@pytest.fixture(autouse=True)
def cdcl_alone(monkeypatch):
    monkeypatch.setattr(racing, "engines_for", lambda **_: [])


def with_a_small_cover(name, vertices):
    formula = small_cover(vertices)
    solver = satl0.Solver(name, list(formula.clauses))
    for row, bound in formula.at_most:
        solver.add_atmost(row, bound)
    return solver


@pytest.mark.parametrize(
    ("name", "vertices"),
    [
        *((name, 1000) for name in ("g3", "g4", "g42", "gc4", "mgh", "mpl", "cd15", "lgl")),
        ("cd30", 40_000),
        ("m22", 150_000),
    ],
)
def test_a_large_at_most_constraint_does_not_outlast_the_time(name, vertices):
    solver, threads = with_a_small_cover(name, vertices), set(threading.enumerate())
    started = monotonic()
    assert solver.solve_limited(time=0.3) is None
    assert monotonic() - started < GENEROUS and solver.answer.stopped == "time_limit"
    assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize(("name", "vertices"), [("g4", 1000), ("cd19", 40_000)])
def test_nor_an_interrupt(name, vertices):
    solver, started = with_a_small_cover(name, vertices), monotonic()
    threading.Timer(0.3, solver.interrupt).start()
    assert solver.solve_limited(expect_interrupt=True) is None
    assert monotonic() - started < GENEROUS and solver.answer.stopped == "interrupt"


def test_nor_two_very_wide_bounds_that_contradict_each_other():
    n, solver = 150_000, satl0.Solver()
    solver.add_atmost(range(1, n + 1), n // 2 - 1)
    solver.add_atmost(range(-n, 0), n // 2)
    started = monotonic()
    assert solver.solve_limited(time=0.3) is None and monotonic() - started < GENEROUS


@pytest.mark.parametrize("name", ["m22", "cd19"])
def test_nor_a_very_wide_clause(name):
    n = 200_000
    solver, started = satl0.Solver(name, [range(1, n + 1)]), monotonic()
    assert solver.solve_limited(range(-1, -n, -1), time=1) is not False
    assert monotonic() - started < GENEROUS


def test_nor_many_phases_that_fail():
    n = 30_000
    chain = [[v, -v - 1] for v in range(1, n + 1)]
    solver = satl0.Solver("mep", [*chain, [n + 1, n + 2], [n + 1, -n - 2]])
    solver.set_phases(range(-1, -n - 1, -1))
    started = monotonic()
    assert solver.solve_limited(time=0.3) is not False and monotonic() - started < GENEROUS


def test_nor_a_budget_under_glucoses_name():
    solver = with_a_small_cover("g4", 1000)
    solver.conf_budget(100)
    assert solver.solve_limited(time=60) is None and solver.accum_stats()["conflicts"] < 200


@pytest.mark.parametrize("name", ["m22", "cd19"])
def test_loading_that_the_time_stopped_goes_on_in_the_next_call(name):
    solver, last = satl0.Solver(name), 120_000
    for variable in range(1, last):
        solver.add_clause([-variable, variable + 1])
    solver.add_atmost([1, 2, last], 2)
    assert solver.solve_limited([2], time=0) is None
    solver.add_xor_clause([last, last + 1, last + 2, 1, 2, 3])
    results = [solver.solve_limited([2], time=0) for _ in range(10)]
    assert results[-1] is True and False not in results
    assert solver.get_model()[:3] == [-1, 2, 3] and not solver.solve([1])


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("call", ["solver.propagate([1])", "solver.solve([1])"])
@pytest.mark.parametrize("name", ["m22", "cd19"])
def test_a_real_ctrl_c_is_a_keyboard_interrupt_every_time(name, call):
    """Some of PySAT's calls hold the GIL, so the signal has to come from another process."""
    program = f"""
import satl0, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
solver = satl0.Solver("{name}", [[-v, v + 1] for v in range(1, 30_000)])
for _ in range(8):
    try:
        print(flush=True)
        while True:
            {call}
    except KeyboardInterrupt:
        pass
assert solver.solve([1]) and not solver.solve([1, -30_000])
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        for _ in process.stdout:
            sleep(0.05)
            process.send_signal(signal.SIGINT)
        watchdog.cancel()
    assert process.returncode == 0
