"""What a release stored must open in every later one. Never write tests/stored/N again."""

import csv
import json
import shutil

import numpy as np
import pytest

import satl0
from satl0.bench.store import load_description, load_records
from satl0.checker.certificate import certificate_error
from satl0.factor.scale import same_columns
from satl0.proof.certificate import Certificate
from tests.helpers import ROOT, run_cli, satisfies

VERSIONS = sorted((ROOT / "tests" / "stored").iterdir())


def each_version_of(name):
    """A version's folder holds only the formats that changed in it."""
    folders = [folder for folder in VERSIONS if (folder / name).exists()]
    assert folders, f"no version holds {name}"
    return pytest.mark.parametrize("stored", folders, ids=lambda folder: f"format {folder.name}")


@each_version_of("student.npz")
def test_a_taught_student_still_solves_its_instance(stored):
    formula = satl0.read(stored / "taught.cnf")
    answer = satl0.solve(formula, student=stored / "student.npz", method="student")
    assert (answer.found_by, answer.witness_from) == ("student", "walk")
    assert satisfies(formula, answer.model)
    nodes = [node for _, node in satl0.Student.load(stored / "student.npz").root.walk()]
    assert [(node.validated, node.X.shape) for node in nodes] == [(64, (312, 64))] * 7


@each_version_of("curriculum.npz")
def test_a_curriculum_still_teaches(stored):
    curriculum = satl0.Curriculum.load(stored / "curriculum.npz")
    assert (curriculum.kind, curriculum.fill, curriculum.depth) == ("III", "assignments", 2)
    student = satl0.train(curriculum.lessons())
    assert same_columns(student.X, curriculum.root.X)
    answer = satl0.solve(satl0.read(stored / "taught.cnf"), student=student, method="student")
    assert (answer.found_by, answer.witness_from) == ("student", "walk")


@each_version_of("family.npz")
def test_a_family_student_still_solves_and_learns(stored):
    student, member = satl0.Student.load(stored / "family.npz"), satl0.read(stored / "member.cnf")
    assert student.models.shape == (40, 120)
    answer = satl0.solve(member, student=student, method="student")
    assert (answer.found_by, answer.witness_from) == ("student", None)
    assert satisfies(member, answer.model)
    assert len(satl0.learn([member], student=student).models) == 41


@each_version_of("certificate.json")
def test_a_certificate_still_refutes(stored):
    result = run_cli("check", stored / "refuted.cnf", stored / "certificate.json")
    assert (result.returncode, result.stdout) == (0, "valid: the certificate refutes the formula\n")


@pytest.mark.parametrize(
    ("name", "rule"),
    [("counting", "counting"), ("parity", "parity"), ("encoded", "encoded_at_most")],
)
@each_version_of("counting.json")
def test_a_certificate_with_named_rules_still_refutes_only_its_formula(stored, name, rule):
    text = (stored / f"{name}.json").read_text()
    assert rule in {step["rule"] for step in json.loads(text)["steps"]}
    formula, certificate = satl0.read(stored / f"{name}.cnf"), Certificate.parse(text, name)
    assert certificate_error(formula, certificate) is None
    satisfiable = satl0.Formula(list(formula.clauses)[1:], variables=formula.variables)
    assert certificate_error(satisfiable, certificate)


@pytest.mark.parametrize("rule", ["counters", "longer_group"])
@each_version_of("counters.json")
def test_a_certificate_that_derives_bounds_still_refutes_only_its_formula(stored, rule):
    certificate = Certificate.parse((stored / f"{rule}.json").read_text(), rule)
    assert rule in {step["rule"] for step in certificate.steps}
    formula = satl0.read(stored / f"{rule}.cnf")
    assert certificate_error(formula, certificate) is None
    weaker = satl0.Formula(list(formula.clauses)[1:], at_most=formula.at_most)
    assert certificate_error(weaker, certificate)


@each_version_of("colouring.json")
def test_a_certificate_of_a_colouring_still_refutes_only_its_formula(stored):
    result = run_cli("check", stored / "colouring.cnf", stored / "colouring.json")
    assert (result.returncode, result.stdout) == (0, "valid: the certificate refutes the formula\n")
    certificate = Certificate.parse((stored / "colouring.json").read_text(), "colouring")
    clauses = list(satl0.read(stored / "colouring.cnf").clauses)
    for missing in range(len(clauses)):
        assert certificate_error(
            satl0.Formula(clauses[:missing] + clauses[missing + 1 :]), certificate
        )


@each_version_of("fitted.npz")
def test_a_fitted_student_still_solves_a_problem_of_its_class(stored):
    student, x = satl0.Student.load(stored / "fitted.npz"), np.loadtxt(stored / "fitted-x.txt")
    assert (student.A.shape, student.X.shape) == ((40, 60), (60, 8))
    assert (student.samples, student.validated, student.noise) == (200, 200, 0)
    assert np.allclose(student.solve(student.A @ x).x, x)


@each_version_of("results")
def test_a_result_set_still_gives_its_summary(stored, tmp_path):
    def summary(folder):
        with open(folder / "summary.csv", newline="") as file:
            return list(csv.DictReader(file))

    copy = shutil.copytree(stored / "results", tmp_path / "results")
    (copy / "summary.csv").unlink()
    assert run_cli("report", copy).returncode == 0
    for then, now in zip(summary(stored / "results"), summary(copy), strict=True):
        if stored.name == "1" and then["solver"] == "(virtual best)":
            # The stored figure is too high: it is that of the runs with the best wall times.
            assert float(now["median_solve_seconds"]) < float(then.pop("median_solve_seconds"))
        assert then.items() <= now.items()
    assert len(load_records(copy)) == 6
    assert load_description(copy)["settings"]["time"] == 10


@pytest.mark.parametrize("name", ["student.gz", "student.lzma"])
@each_version_of("student.npz")
def test_a_student_opens_whatever_it_was_named(stored, name, tmp_path):
    assert satl0.Student.load(shutil.copy(stored / "student.npz", tmp_path / name)).X.nnz


def test_records_of_version_2_keep_their_new_fields():
    records = load_records(ROOT / "tests" / "stored" / "2" / "results")
    [taught] = [record for record in records if record.taught]
    assert (taught.cores, taught.columns) == (1, {"ratio": 4.25})
    assert [level["depth"] for level in taught.levels] == [2, 1, 0]
    assert taught.path == "/example/stored/taught.cnf"
