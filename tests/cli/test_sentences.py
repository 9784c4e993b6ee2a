import json

import pytest

import satl0
from satl0.base.errors import OutOfTime
from satl0.base.status import Status
from satl0.cli.naming import read_as
from satl0.cli.printing import Printer, credit_comments
from satl0.engines.table import ENGINES
from satl0.solving import teaching
from satl0.solving.answer import Answer
from satl0.solving.options import Options
from tests.helpers import EXAMPLES

SAT, UNSAT = EXAMPLES / "1in3-sat.cnf", EXAMPLES / "1in3-unsat.cnf"


@pytest.fixture
def printed(capsys):
    def solve_and_print(path, verbose=False, as_json=False, **options):
        teaches = Options(**options).teaches_by_default
        printer = Printer(as_json, False, verbose, True, teaches_by_default=teaches)
        printer.show(satl0.solve(satl0.read(path), **options))
        return capsys.readouterr().out

    return solve_and_print


def test_a_plain_solve_is_short_and_says_what_it_shows(printed):
    text = printed(SAT)
    assert len(text.splitlines()) <= 12 and max(map(len, text.splitlines())) < 100
    for words in ("teacher was handed", "learning, not search", "least squares", "c time: "):
        assert words in text
    assert "--fast" in text and "X recovered" not in text


def test_the_levels_are_in_the_verbose_lines_and_in_the_json(printed):
    assert "X recovered at 4/4 nodes" in printed(SAT, verbose=True)
    assert any("X recovered" in line for line in json.loads(printed(SAT, as_json=True))["story"])


@pytest.mark.parametrize(
    ("path", "options"),
    [(UNSAT, {}), (SAT, {"fast": True}), (SAT, {"depth": 1}), (SAT, {"method": "cdcl"})],
)
def test_fast_is_not_offered_where_it_is_no_help(printed, path, options):
    assert "--fast" not in printed(path, **options)


def test_the_model_stands_when_only_the_teaching_ran_out_of_time(printed, monkeypatch):
    def too_slow(*_):
        raise OutOfTime

    monkeypatch.setattr(teaching, "teach", too_slow)
    text = printed(SAT)
    assert "teaching of a student ran out of time; the model from elimination stands" in text
    assert "c found by: elimination\n" in text and "learning, not search" not in text


@pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)
def test_each_engine_says_how_it_works(engine):
    assert bool(engine.how_it_refutes) == engine.refutes
    for status in (Status.SAT, Status.UNSAT):
        lines = list(credit_comments(Answer(status, found_by=engine.name)))
        assert max(map(len, lines)) < 98
    assert engine.how_it_solves


def test_one_of_a_thing_is_singular():
    assert read_as(satl0.Formula([[1]]), None) == "read as cnf: 1 variable, 1 OR clause"
