"""The second solver keeps to the time, leaves nothing running, and is named truly."""

import _thread
import threading
from time import monotonic

import pytest

import satl0
from satl0.base.status import Status
from satl0.checker import unsat
from satl0.checker.verify import verify
from satl0.proof.finding import Finding
from satl0.runtime.deadline import NEVER, Deadline
from satl0.solving import searching
from tests.hard_formulas import pigeons, small_cover

CLAIM = Finding(Status.UNSAT, "cdcl", exhaustive=True)
LONG_ROW = satl0.Formula(at_most=[(list(range(1, 400_000)), 150_000)])  # millions of clauses


pytestmark = pytest.mark.usefixtures("nothing_is_left_running")


@pytest.mark.parametrize("formula", [pigeons(14), small_cover(300), LONG_ROW])
def test_it_stops_at_the_deadline(formula):
    started = monotonic()
    verdict = verify(formula, CLAIM, Deadline.after(0.5))
    assert monotonic() - started < 4
    assert (verdict.status, verdict.checked_by, verdict.stopped) == (Status.UNSAT, (), "time_limit")


def test_it_hears_ctrl_c():
    timer, started = threading.Timer(0.5, _thread.interrupt_main), monotonic()
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        verify(pigeons(14), CLAIM, NEVER, search_seconds=60)
    timer.join()
    assert monotonic() - started < 4


def test_glucose_confirms_a_formula_that_takes_a_search():
    assert verify(pigeons(7), CLAIM, NEVER).checked_by == ("pysat:glucose4",)


def test_glucose_confirms_an_easy_formula_without_a_child(refused_starts):
    assert verify(pigeons(4), CLAIM, NEVER).checked_by == ("pysat:glucose4",)


def test_without_a_child_a_hard_one_stays_unconfirmed(refused_starts):
    verdict = verify(pigeons(7), CLAIM, NEVER)
    assert (verdict.status, verdict.checked_by) == (Status.UNSAT, ())
    assert verdict.reason.startswith("unconfirmed") and "could not be started" in verdict.reason


def test_a_false_claim_about_a_large_formula_is_caught():
    verdict = verify(satl0.Formula([[v, v + 1] for v in range(1, 40_000)]), CLAIM, NEVER)
    assert verdict.status == Status.UNKNOWN and "pysat:glucose4 disagrees" in verdict.reason


def test_a_child_that_fails_confirms_nothing(monkeypatch):
    monkeypatch.setattr(unsat, "is_satisfiable", int)  # which raises on a formula
    verdict = verify(pigeons(7), CLAIM, NEVER)
    assert (verdict.status, verdict.checked_by, verdict.stopped) == (Status.UNSAT, (), "crash")
    assert verdict.reason.startswith("unconfirmed")


def test_a_solve_ends_on_time_in_its_second_opinion(monkeypatch):
    monkeypatch.setattr(searching, "race", lambda *_: CLAIM)
    formula, started = small_cover(300), monotonic()
    answer = satl0.solve(formula, fast=True, time=1)
    assert monotonic() - started < 4
    assert (answer.status, answer.checked_by, answer.stopped) == (Status.UNSAT, (), "time_limit")
