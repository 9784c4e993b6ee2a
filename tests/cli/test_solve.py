import json

import numpy as np
import pytest
from scipy import io, sparse

import satl0
from satl0.cli.printing import Printer
from satl0.formats.solution import parse_model
from tests.helpers import EXAMPLES, run_cli

SAT, UNSAT = EXAMPLES / "3sat-sat.cnf", EXAMPLES / "3sat-unsat.cnf"


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    student = tmp_path_factory.mktemp("taught") / "student.npz"
    return run_cli("solve", SAT, "--save-student", student), student


def test_output_follows_the_competition(taught):
    result, _ = taught
    lines = result.stdout.splitlines()
    assert (result.returncode, result.stderr) == (10, "")
    assert {line[:2] for line in lines} == {"c ", "s ", "v "}
    assert [line for line in lines if line[0] == "s"] == ["s SATISFIABLE"]
    values = [line for line in lines if line[0] == "v"]
    assert max(map(len, values)) <= 78
    numbers = [abs(int(word)) for line in values for word in line.split()[1:]]
    assert numbers == [*range(1, satl0.read(SAT).variables + 1), 0]
    assert "c found by: curriculum (witness from" in result.stdout
    assert "This shows learning, not search." in result.stdout


def test_check_accepts_the_output_and_rejects_its_negation(taught):
    assert run_cli("check", SAT, "-", stdin=taught[0].stdout).returncode == 0
    wrong = run_cli("check", SAT, "-", stdin="v 1 -2 0")
    assert (wrong.returncode, wrong.stdout[:8]) == (1, "invalid:")


def test_a_stored_student_solves_alone_and_credits_its_teacher(taught):
    result = run_cli("solve", SAT, "--method", "student", "--student", taught[1], "--json")
    answer = json.loads(result.stdout)
    assert (answer["found_by"], answer["seconds"]["witness"]) == ("student", 0)
    assert f"witness from {answer['witness_from']}" in taught[0].stdout
    assert answer["checked_by"] == ["pysat:minisat22"]


def test_unsat_is_credited_to_cdcl():
    result = run_cli("solve", UNSAT, "--json")
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["found_by"], answer["witness_from"]) == (20, "cdcl", None)


def test_bad_input_gets_one_line(taught, tmp_path):
    (tmp_path / "witness").write_text("v 1 2 0\n")
    for arguments, cause in [
        ([tmp_path / "none.cnf"], "No such file"),
        ([SAT, "--witness", tmp_path / "witness"], "the witness is no model"),
        ([EXAMPLES / "1in3-sat.cnf", "--student", taught[1]], "another size"),
    ]:
        result = run_cli("solve", *arguments)
        assert (result.returncode, result.stdout) == (1, "")
        assert cause in result.stderr
        assert len(result.stderr.splitlines()) == 1


def test_contradictory_flags_are_a_usage_error():
    assert run_cli("solve", SAT, "--fast", "--depth", "2").returncode == 2


def test_curriculum_saves_a_tree(tmp_path):
    assert run_cli("curriculum", SAT, "--depth", "3", "-o", tmp_path / "tree").returncode == 0
    assert satl0.Curriculum.load(tmp_path / "tree").depth == 3


def test_convert_exports_each_stage(tmp_path):
    for stage in ("1in3", "npz", "mtx"):
        assert run_cli("convert", SAT, "--to", stage, "-o", tmp_path / f"f.{stage}").returncode == 0
    A = satl0.to_system(satl0.read(SAT)).A.toarray()
    assert np.array_equal(sparse.load_npz(tmp_path / "f.npz").toarray(), A)
    assert np.array_equal(io.mmread(tmp_path / "f.mtx").toarray(), A)
    as_cnf = run_cli("convert", tmp_path / "f.1in3", "--to", "cnf").stdout
    model = json.loads(run_cli("solve", "--fast", "--json", stdin=as_cnf).stdout)["model"]
    assert satl0.check(satl0.read(SAT), model[: satl0.read(SAT).variables])


@pytest.mark.parametrize("as_json", [True, False])
def test_a_long_model_is_printed_in_pieces(as_json, monkeypatch):
    pieces = []
    monkeypatch.setattr("sys.stdout.writelines", pieces.extend)
    answer = satl0.solve(satl0.Formula([[70_000]], variables=300_000), models=1)
    Printer(as_json, quiet=True, verbose=False, no_model=False).show(answer)
    text = "".join(pieces)
    assert max(map(len, pieces)) < len(text) / 3
    assert parse_model(text, "the output") == answer.model
