import json
from functools import partial

import numpy as np
import pytest
from numpy.random import default_rng

import satl0
from satl0.formats.write import write_dimacs
from satl0.generate.family import family_1in3, family_3sat
from satl0.generate.one_in_three import one_in_three
from satl0.learning.blocks import bits_saved, find_patterns
from satl0.reduction.cnf import to_cnf
from tests.helpers import run_cli

SHAPE = {"variables": 300, "blocks": 10, "patterns": 6}


def member(seed, ratio, new=0.0, family_seed=0):
    return family_1in3(default_rng(seed), ratio=ratio, new=new, family_seed=family_seed, **SHAPE)


def by_student(formula, student):
    return satl0.solve(formula, student=student, method="student")


@pytest.fixture(scope="module")
def student():
    return satl0.learn([member(seed, 1.5) for seed in range(90)])


@pytest.mark.parametrize("noise", [0, 0.01])
def test_blocks_and_patterns_are_found_from_the_samples_alone(noise):
    rng = default_rng(0)
    blocks = [rng.random((k, size)) < 0.5 for k, size in [(4, 40), (12, 18), (7, 60)]]
    Y = np.hstack([block[rng.integers(len(block), size=300)] for block in blocks])
    Y = np.hstack([Y ^ (rng.random(Y.shape) < noise), rng.random((300, 9)) < 0.5])
    X = find_patterns(Y)
    assert sorted(np.diff(X.starts, append=X.shape[1])[X.sizes > 1]) == [4, 7, 12]
    assert (X.sizes[X.block_of_variable[-9:]] == 1).all()
    assert bits_saved(X, Y[:20]) > 0.7


@pytest.mark.parametrize("new", [0, 0.2])
def test_unseen_members_need_no_teacher(student, new):
    for seed in range(1000, 1005):
        answer = satl0.solve(member(seed, 0.8, new), student=student)
        assert (answer.found_by, answer.witness_from, answer.levels) == ("student", None, ())


def test_clause_order_and_encoding_do_not_matter(student):
    clauses = list(to_cnf(member(1000, 0.8)).clauses)
    assert by_student(clauses[::-1], student).found_by == "student"


def test_families_of_3sat():
    make = partial(family_3sat, new=0, family_seed=0, **SHAPE)
    learnt = satl0.learn([make(default_rng(seed), ratio=10, q=1) for seed in range(90)], jobs=2)
    assert by_student(make(default_rng(999), ratio=5, q=0.4), learnt).found_by == "student"


def test_knowledge_never_refutes_and_takes_no_credit_for_strangers(student):
    assert by_student(member(1, 1.5).with_clauses([[1], [-1]]), student).status == "UNKNOWN"
    answer = satl0.solve(member(1, 1.5, family_seed=9), student=student, fast=True)
    assert answer.status == "SATISFIABLE"
    assert answer.found_by != "student"


def test_the_student_that_fits_is_picked(student):
    other = satl0.learn([member(seed, 1.5, family_seed=9) for seed in range(90)])
    assert "family student 2 fits best" in by_student(member(7, 0.8), [other, student]).story
    assert by_student(member(7, 0.8, family_seed=9), [other, student]).found_by == "student"


@pytest.mark.parametrize("count", [12, 60])
def test_instances_that_share_nothing_give_no_student(count):
    unrelated = [one_in_three(default_rng(s), 300, 1.5, True, True, False) for s in range(count)]
    with pytest.raises(satl0.InputError, match="share nothing"):
        satl0.learn(unrelated)


def test_the_command_adds_to_a_student_and_reports_what_it_skips(student, tmp_path):
    folder, stored = tmp_path / "more", tmp_path / "student.npz"
    folder.mkdir()
    formulas = {
        "easy": member(500, 1.5),
        "hard": member(501, 0.8),
        "known": member(0, 1.5),
        "unsat": satl0.Formula([[1], [-1]], variables=300),
        "small": satl0.Formula([[1]]),
    }
    for name, formula in formulas.items():
        with open(folder / f"{name}.cnf", "wb") as file:
            write_dimacs(formula, file)
    (folder / "broken.cnf").write_text("apple")
    student.save(stored)
    result = run_cli("learn", folder, "--student", stored, "-o", stored)
    assert (result.returncode, "92 members" in result.stdout) == (0, True)
    for note in (
        "known.cnf: already",
        "unsat.cnf: unsatisfiable",
        "small.cnf: 1 var",
        "broken.cnf: unread",
    ):
        assert note in result.stderr
    answer = json.loads(run_cli("solve", folder / "hard.cnf", "--student", stored, "--json").stdout)
    assert answer["found_by"] == "student"
    assert answer["learning_seconds"] > student.seconds
    assert "blocks: 10" in run_cli("inspect", stored, "--plot", tmp_path / "s.png").stdout
    assert (tmp_path / "s.png").read_bytes().startswith(b"\x89PNG")
