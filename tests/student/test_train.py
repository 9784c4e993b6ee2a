from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import satl0
from satl0.factor.scale import same_columns
from tests.helpers import planted_3sat

FORMULA, MODEL = planted_3sat(30, 125, seed=1)
SYSTEM = satl0.to_system(FORMULA)


@pytest.mark.parametrize(
    "tree",
    [{"kind": "I"}, {"kind": "II"}, {}, {"fill": "signs"}, {"depth": 1}, {"depth": 4}],
    ids=str,
)
def test_the_student_recovers_every_node_and_solves_the_instance(tree):
    curriculum = satl0.build_curriculum(SYSTEM, MODEL, **tree)
    student = satl0.train(curriculum.lessons())
    for (_, taught), (_, learnt) in zip(curriculum.root.walk(), student.root.walk(), strict=True):
        assert same_columns(taught.X, learnt.X)
    answer = satl0.solve(FORMULA, student=student, method="student")
    assert (answer.found_by, answer.witness_from) == ("student", "file")
    assert satl0.check(FORMULA, answer.model)


def test_corrupted_lessons_fail_the_grader_and_give_no_model():
    def corrupt(lesson):
        B = lesson.B.toarray()
        B[0] += 0.5
        return replace(lesson, B=sparse.csc_array(B), children=tuple(map(corrupt, lesson.children)))

    student = satl0.train(corrupt(satl0.build_curriculum(SYSTEM, MODEL).lessons()))
    assert [node.validated for _, node in student.root.walk()] == [0] * 7
    answer = satl0.solve(FORMULA, student=student, method="student")
    assert (answer.status, answer.model, answer.found_by) == ("UNKNOWN", None, None)
    assert "no Boolean solution" in answer.reason


@pytest.mark.parametrize("kind", ["II", "III"])
def test_too_few_samples_fail_and_say_so(kind):
    answer = satl0.solve(FORMULA, witness=MODEL, curriculum=kind, samples=3)
    assert (answer.status, answer.model) == ("UNKNOWN", None)
    assert "the student failed, with 0 of 7 nodes learnt" in answer.reason


def test_lessons_hold_neither_columns_nor_solutions():
    lesson = satl0.build_curriculum(SYSTEM, MODEL).lessons()
    for node in (lesson, lesson.children[0].children[0]):
        assert {name for name, value in vars(node).items() if hasattr(value, "shape")} == {"A", "B"}


def test_a_stored_student_solves_the_reordered_instance(tmp_path):
    satl0.solve(FORMULA, witness=MODEL).student.save(tmp_path / "student")
    rng = np.random.default_rng(0)
    shuffled = rng.permuted(rng.permutation(list(FORMULA.clauses)), axis=1)
    student = satl0.Student.load(tmp_path / "student")
    assert satl0.solve(shuffled, student=student, method="student").found_by == "student"
