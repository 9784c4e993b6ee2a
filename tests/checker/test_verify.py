"""Engines that lie get no answer past the check, whoever calls them."""

import numpy as np
import pytest

import satl0
from satl0.base.status import Status
from satl0.checker.verify import verify
from satl0.learning import members
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Drat, Finding, Model
from satl0.runtime.deadline import NEVER, Deadline
from satl0.solving import proving, searching
from tests.helpers import ROOT

SATISFIABLE = satl0.Formula([[-1], [1, 2]], variables=3)
UNSATISFIABLE = satl0.Formula([[1, 2], [-1], [-2]])
MADE_UP_DRAT = Drat(lambda: iter([b"0\n"]))
LIES = {
    "a wrong model": Finding(Status.SAT, "walk", Model(np.array([1]))),
    "a model with a stray variable": Finding(Status.SAT, "walk", Model(np.array([2, 9]))),
    "a model with a negative variable": Finding(Status.SAT, "walk", Model(np.array([-2, 2]))),
    "SAT with no model": Finding(Status.SAT, "walk"),
    "SAT with a proof": Finding(Status.SAT, "cdcl", MADE_UP_DRAT),
    "UNSAT with a model": Finding(Status.UNSAT, "cdcl", Model(np.array([2]))),
    "UNSAT from a guess": Finding(Status.UNSAT, "walk"),
    "UNSAT from a search": Finding(Status.UNSAT, "cdcl", exhaustive=True),
    "a made-up DRAT": Finding(Status.UNSAT, "cdcl", MADE_UP_DRAT, exhaustive=True),
    "an empty certificate": Finding(Status.UNSAT, "elimination", Certificate([])),
}


@pytest.fixture
def engines_say(monkeypatch):
    def say(finding):
        for caller in (searching, proving, members):
            monkeypatch.setattr(caller, "race", lambda *_: finding)

    return say


@pytest.mark.parametrize("lie", LIES.values(), ids=LIES)
def test_a_lie_gives_unknown_and_names_the_liar(lie, engines_say, tmp_path):
    engines_say(lie)
    answer = satl0.solve(SATISFIABLE, fast=True, proof=tmp_path / "proof")
    assert (answer.status, answer.stopped) == ("UNKNOWN", "failed_check")
    assert (answer.model, answer.found_by, answer.proof) == (None, None, None)
    assert lie.found_by in answer.reason
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("confirm", [True, False])
def test_a_guess_never_refutes_even_when_it_is_right(confirm):
    verdict = verify(UNSATISFIABLE, LIES["UNSAT from a guess"], NEVER, confirm=confirm)
    assert verdict.status == "UNKNOWN"


@pytest.mark.parametrize("evidence", [None, Drat(lambda: iter([])), Drat(lambda: iter([b"1 0\n"]))])
def test_a_missing_or_cut_proof_is_an_error_that_keeps_the_answer(evidence, engines_say, tmp_path):
    engines_say(Finding(Status.UNSAT, "cdcl", evidence, exhaustive=True))
    with pytest.raises(satl0.InputError, match="no proof was written") as raised:
        satl0.solve(UNSATISFIABLE, proof=tmp_path / "proof")
    assert (raised.value.answer.status, raised.value.answer.proof) == ("UNSATISFIABLE", None)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("lie", ["UNSAT from a guess", "an empty certificate", "a wrong model"])
def test_learning_believes_no_lie(lie, engines_say):
    engines_say(LIES[lie])
    skipped = []
    with pytest.raises(satl0.InputError, match="only 0 members were solved"):
        satl0.learn([SATISFIABLE], on_skip=lambda _name, reason: skipped.append(reason))
    assert skipped == ["not solved"]


def test_the_second_opinion_stops_at_its_deadline():
    hard = satl0.read(ROOT / "tests" / "formula" / "cases" / "hard-pigeons.cnf")
    verdict = verify(hard, LIES["UNSAT from a search"], Deadline.after(0.05))
    assert (verdict.checked_by, verdict.stopped) == ((), "time_limit")
