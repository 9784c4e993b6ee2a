"""The lines of `get_proof` check against the clauses that the user gave."""

import _thread
import os
import subprocess
import sys
import tempfile
import threading
from itertools import count
from random import Random

import pytest

import satl0
from satl0.base.errors import OutputError
from satl0.incremental import proving, stateful
from satl0.schedule.head_start import HeadStart
from tests.hard_formulas import pigeons
from tests.incremental.machine import NAMES
from tests.incremental.proofs import checks, random_calls


@pytest.fixture
def engines_go_first(monkeypatch):
    monkeypatch.setattr(stateful, "_FIRST_CONFLICTS", 1)
    monkeypatch.setattr(stateful, "_FIRST_CADICAL_CONFLICTS", 1)
    monkeypatch.setattr(HeadStart, "run", lambda _self, _search, _size, _end, race: race())


@pytest.mark.parametrize("name", NAMES)
def test_a_proof_checks_under_every_name(name):
    in_loading = [[[]], [[1], [-1]], [[1, 2], [], [3]], [[1], [-1, 2, 2], [3, -3], [-2, -1]]]
    for clauses in (*in_loading, list(pigeons(4).clauses)):
        with satl0.Solver(name, clauses, with_proof=True) as solver:
            assert solver.solve() is False and checks(solver.get_proof(), clauses)


def test_what_it_gives_from_call_to_call():
    clauses = [[1, 2, 3], [-1, 2, 3], [1, -2, 3], [-1, -2, 3]]
    assert satl0.Solver("g3", clauses).get_proof() is None
    solver = satl0.Solver("g3", clauses, with_proof=True)
    assert solver.get_proof() == [] and solver.solve() and solver.get_proof() == []
    assert not solver.solve([4, -3]) and solver.get_proof()[-2:] == ["3 0", "0"]
    assert checks(solver.get_proof(), clauses, [-3]) and not checks(solver.get_proof(), clauses)
    assert solver.solve() and solver.get_proof()[-1] == "3 0"
    assert solver.add_clause([-3], no_return=False) is False
    assert checks(solver.get_proof(), [*clauses, [-3]])


@pytest.mark.parametrize("name", ["m22", "g4", "cd15", "cd30"])
def test_proofs_check_between_new_clauses_and_assumptions(name):
    for seed in range(10):
        random_calls(name, seed)


def test_they_also_check_when_each_call_counts_as_hard(engines_go_first):
    for seed in range(4):
        random_calls("g4", seed)


def test_a_clause_that_cadical_takes_back_is_not_deleted():
    """The first call lasts until it eliminates the chain, which the second call needs."""
    chain = [[-v, v + 1] for v in range(101, 120)]
    of_the_chain = {"d", "0", *(str(sign * v) for v in range(101, 123) for sign in (1, -1))}
    clauses = [[*clause, 100] for clause in pigeons(7).clauses] + chain
    solver = satl0.Solver("cd19", clauses, with_proof=True)
    assert not solver.solve([-100])
    gone = [set(line.split()[1:-1]) for line in solver.get_proof() if line[0] == "d"]
    assert {"-110", "111"} in gone
    solver.append_formula(ends := [[101, 121], [101, -121], [-120, 122], [-120, -122]])
    assert not solver.solve()
    without_pigeons = [line for line in solver.get_proof() if set(line.split()) <= of_the_chain]
    assert checks(without_pigeons, chain + ends)  # theirs are slow to check


def test_an_engine_keeps_its_credit_and_cdcl_gives_the_proof(engines_go_first, monkeypatch):
    monkeypatch.setattr(stateful.MiniSatCdcl, "long_search", lambda *_: (0.01 for _ in count()))
    clauses = [[*row, -100] if row[0] > 0 else row for row in pigeons(5).clauses]
    solver = satl0.Solver("m22", clauses, with_proof=True, time=60)
    solver.conf_budget(10**6)
    assert solver.solve_limited([101, 100]) is False
    assert checks(solver.get_proof(), clauses, solver.get_core())
    assert (solver.answer.found_by, solver.answer.checked_by) == ("counting", ("certificate",))
    assert solver.answer.story[-1] == "the DRAT proof comes from cdcl"


@pytest.mark.parametrize("name", ["g4", "cd19"])
def test_a_refutation_without_its_proof_is_no_answer(name, monkeypatch):
    solver, decide = satl0.Solver(name, pigeons(20), with_proof=True), proving.Prover.decide

    def ended_by(action):
        def watched(*arguments):
            threading.Timer(0.05, action).start()
            return decide(*arguments)

        monkeypatch.setattr(proving.Prover, "decide", watched)

    ended_by(solver.interrupt)
    assert solver.solve_limited(time=60) is None and solver.answer.stopped == "interrupt"
    assert "counting's refutation" in solver.answer.reason
    solver.clear_interrupt()
    ended_by(_thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        solver.solve(time=60)
    monkeypatch.undo()
    with pytest.raises(TimeoutError):
        solver.solve(time=0.3)
    solver.conf_budget(20_000)
    assert solver.solve_limited(time=60) is None and solver.answer.stopped == "gave_up"
    assert solver.get_status() is None and solver.get_proof() == []


def test_the_engines_still_find_models():
    pytest.importorskip("satl0.engines.walk_kernel", reason="no compiler")
    rng = Random(0)
    rows = [[v * rng.choice((1, -1)) for v in rng.sample(range(1, 3001), 3)] for _ in range(12_000)]
    solver = satl0.Solver("g4", rows, with_proof=True, time=60)
    assert solver.solve() and solver.answer.found_by == "walk"


@pytest.mark.parametrize(("method", "last"), [("add_atmost", 1), ("add_xor_clause", True)])
def test_there_is_no_proof_of_what_is_not_a_clause(method, last):
    solver = satl0.Solver("gc4", [[1], [2]], with_proof=True)
    assert not solver.supports_atmost()
    getattr(solver, method)([1, 2], last)
    assert not solver.solve()
    with pytest.raises(NotImplementedError, match="at-most or XOR"):
        solver.get_proof()


def test_a_refutation_that_the_prover_contradicts_is_not_given_out(monkeypatch):
    monkeypatch.setattr(stateful.MiniSatCdcl, "first_try", lambda *_: False)
    with pytest.raises(RuntimeError, match="found a model"):
        satl0.Solver("g3", [[1]], with_proof=True).solve()


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_disk_that_was_full_for_a_while_gives_no_proof():
    program = """
import resource, pytest, satl0
from pysat.examples.genhard import PHP
solver = satl0.Solver("g3", [[*clause, 100] for clause in PHP(5)], with_proof=True)
room = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (500, room[1]))
assert not solver.solve([-100])
resource.setrlimit(resource.RLIMIT_FSIZE, room)
solver.add_clause([-100])
assert not solver.solve()
with pytest.raises(satl0.InputError, match="TMPDIR"):
    solver.get_proof()
"""
    subprocess.run([sys.executable, "-B", "-c", program], check=True)


def test_no_file_is_left_and_none_stays_open(tmp_path, monkeypatch):
    opened, make = [], tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: opened.append(make()) or opened[-1])
    with satl0.Solver("g3", pigeons(3), with_proof=True) as solver:
        assert not solver.solve() and solver.get_proof()
    assert [file.closed for file in opened] == [True] and not list(tmp_path.iterdir())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(OutputError, match="TMPDIR"):
        satl0.Solver("g3", pigeons(3), with_proof=True).solve()
