import numpy as np
import pytest
from pysat.formula import CNF

import satl0
from satl0.proof.finding import found_model, gave_up
from satl0.solving import searching, teaching
from tests.helpers import brute_force, planted_3sat, random_formula

FORMULA, MODEL = planted_3sat(25, 105, seed=3)


@pytest.mark.parametrize("seed", range(24))
def test_the_student_solves_any_small_formula_that_has_a_model(seed):
    formula = random_formula(np.random.default_rng(seed))
    answer = satl0.solve(formula, curriculum=["I", "II", "III"][seed % 3], seed=seed)
    if brute_force(formula):
        assert answer.found_by == "curriculum"
        assert satl0.check(formula, answer.model)
    else:
        assert answer.status == "UNSATISFIABLE"


def test_lists_and_pysat_formulas_are_or_clauses():
    assert satl0.solve([[1, 2], [-1]]).model == [-1, 2]
    assert satl0.solve(CNF(from_clauses=[[1, 2], [-2]]), fast=True).model == [1, -2]


def test_plain_l1_fails_where_a_student_succeeds():
    assert satl0.solve(FORMULA, method="l1").status == "UNKNOWN"
    assert satl0.solve(FORMULA, witness=MODEL).found_by == "curriculum"


def test_the_witness_is_printed_under_its_own_name_when_the_student_fails(monkeypatch):
    monkeypatch.setattr(teaching, "by_l1", lambda *_: gave_up("no luck"))
    answer = satl0.solve(FORMULA)
    assert answer.found_by == satl0.solve(FORMULA, fast=True).found_by
    assert answer.witness_from is None
    assert "the student failed" in answer.reason
    assert satl0.check(FORMULA, answer.model)
    assert satl0.solve(FORMULA, method="curriculum").model is None


def test_a_model_that_pysat_rejects_is_never_returned(monkeypatch):
    monkeypatch.setattr(searching, "race", lambda *_: found_model(np.array([1]), "cdcl"))
    answer = satl0.solve([[-1], [1, 2]], fast=True)
    assert (answer.status, answer.model, answer.found_by) == ("UNKNOWN", None, None)


def test_a_large_instance_is_answered_but_not_taught():
    formula, _ = planted_3sat(10_000, 20_000, seed=0)
    answer = satl0.solve(formula)
    assert answer.status == "SATISFIABLE"
    assert answer.found_by != "curriculum"
    assert "too large to teach" in answer.reason


@pytest.mark.parametrize(
    "options",
    [
        {"fast": True, "depth": 2},
        {"fast": True, "method": "curriculum"},
        {"method": "cdcl", "fill": "signs"},
        {"method": "cdcl", "no_cdcl": True},
        {"method": "student"},
        {"curriculum": "II", "fill": "signs"},
        {"curriculum": "IV"},
        {"samples": 0},
    ],
    ids=str,
)
def test_contradictory_options_are_refused(options):
    with pytest.raises(satl0.InputError):
        satl0.solve(FORMULA, **options)


@pytest.mark.parametrize("taught_with", [[], MODEL[:2]])
def test_a_student_solves_under_assumptions_however_it_was_taught(taught_with):
    student = satl0.solve(FORMULA, witness=MODEL, assume=taught_with).student
    assert satl0.solve(FORMULA, student=student, method="student", assume=MODEL[:2]).model == MODEL


def test_an_answer_as_witness_keeps_its_credit():
    witness = satl0.solve(FORMULA, method="cdcl")
    answer = satl0.solve(FORMULA, witness=witness, seed=np.random.default_rng(0))
    assert (answer.found_by, answer.witness_from) == ("curriculum", "cdcl")


def test_a_curriculum_ignores_the_variables_of_an_encoding_in_its_witness():
    formula = satl0.Formula([[1, 2, 3, 4, 5]], at_most=[([1, 2, 3, 4, 5], 2)])
    tree = satl0.build_curriculum(satl0.to_system(formula), [1, -2, -3, 4, -5, *range(6, 40)])
    answer = satl0.solve(formula, student=satl0.train(tree.lessons()), method="student")
    assert answer.status == "SATISFIABLE"


def test_a_factoriser_that_returns_no_matrix_is_named():
    with pytest.raises(satl0.InputError, match="factoriser must return a matrix"):
        satl0.solve(FORMULA, factor=lambda samples, rng: None)


def test_an_answer_is_always_true_but_warns_when_that_misleads():
    with pytest.warns(UserWarning, match="`status`"):
        assert satl0.solve([[1], [-1]], no_cdcl=True)


@pytest.mark.parametrize(
    ("options", "stopped"),
    [({"fast": True}, None), ({"time": 0}, "time_limit"), ({"method": "l1"}, "gave_up")],
)
def test_a_field_says_why_the_run_stopped(options, stopped):
    assert satl0.solve(FORMULA, **options).stopped == stopped


def test_a_student_is_saved_from_python(tmp_path):
    answer = satl0.solve(FORMULA, save_student=tmp_path / "student.npz")
    assert (satl0.Student.load(tmp_path / "student.npz").X != answer.student.X).nnz == 0


def test_each_listed_model_has_its_finder():
    answer = satl0.solve([[1, 2]], models="all", method="cdcl")
    assert answer.models_found_by == ["cdcl"] * 3


@pytest.mark.parametrize("formula", [[[1, 2, 3]], [[1, 2**28 - 1, -3]]])
@pytest.mark.parametrize("kind", ["clauses", "exactly_one"])
def test_the_highest_declared_variable_leaves_room_for_fresh_ones(formula, kind):
    rows = {kind: [*formula, list(range(4, 20))]}
    answer = satl0.solve(satl0.Formula(**rows, variables=2**28 - 1))
    assert (answer.status, answer.found_by) == ("SATISFIABLE", "curriculum")


@pytest.mark.parametrize(
    "options",
    [
        {"assume": -1},
        {"assume": {1: False}},
        {"witness": [True] * 25},
        {"samples": 10**20},
        {"depth": 2.5},
        {"time": "3"},
        {"method": 3},
        {"proof_format": "drat"},
    ],
    ids=str,
)
def test_arguments_of_the_wrong_kind_are_named(options):
    with pytest.raises(satl0.InputError, match=next(iter(options)).replace("_", "-")):
        satl0.solve(FORMULA, **options)


def test_a_random_state_is_a_seed():
    assert satl0.solve(FORMULA, seed=np.random.RandomState(0)).found_by == "curriculum"


def test_an_unknown_keyword_is_named_beside_the_known_ones():
    with pytest.raises(TypeError, match=r"solve.*'assumptions'.*assume"):
        satl0.solve(FORMULA, assumptions=[1])
