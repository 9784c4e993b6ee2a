import errno
import io
import json
import os
import pickle

import dratify
import pytest

import satl0
from satl0.base.errors import OutOfTime
from satl0.cdcl import drat
from satl0.solving import searching
from tests.helpers import EXAMPLES, raced, run_cli

REGULAR, RANDOM = EXAMPLES / "1in3-unsat.cnf", EXAMPLES / "3sat-unsat.cnf"
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")


def refutes(proof, *convert_arguments):
    cnf = run_cli("convert", *convert_arguments, "--to", "cnf").stdout
    return dratify.check_proof(dratify.parse_dimacs(cnf), proof.read_text()).ok


@pytest.mark.parametrize(
    ("name", "options", "written"),
    [
        ("P.DRAT", {}, "drat"),
        ("p", {"proof_format": "drat"}, "drat"),
        ("p.lrat.txt", {"no_cdcl": True}, "certificate"),
        ("p.json", {}, "certificate"),
        ("p.drup", {"proof_format": "drat"}, "drat"),
        ("p.drat", {"proof_format": "certificate"}, "certificate"),
    ],
)
def test_the_name_or_the_option_sets_the_format(name, options, written, tmp_path):
    answer = satl0.solve(satl0.read(REGULAR), proof=tmp_path / name, **options)
    assert (answer.found_by, answer.proof) == ("elimination", written)
    if written == "drat":
        assert refutes(tmp_path / name, REGULAR)
    else:
        assert json.loads((tmp_path / name).read_text())["steps"]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("p.lrat", {}, "no LRAT proofs"),
        ("p.DRUP", {}, "no DRUP proofs"),
        ("p.frat.gz", {}, "no FRAT proofs"),
        ("p.pbp", {}, "no PBP proofs"),
        ("p.drat", {"no_cdcl": True}, r"\*.drat and --no-cdcl"),
        ("p.drat.xz", {"method": "elimination"}, r"\*.drat and --method elimination"),
        ("p.json", {"method": "cdcl"}, r"\*.json and --method cdcl"),
    ],
)
def test_a_name_that_promises_another_format_is_refused_before_solving(
    name, options, cause, tmp_path
):
    with pytest.raises(satl0.InputError, match=cause):
        satl0.solve([[1]], proof=tmp_path / name, **options)


def test_drat_is_never_written_under_the_name_of_json(tmp_path):
    result = run_cli("solve", RANDOM, "--proof", tmp_path / "p.json")
    assert "no proof was written as certificate" in result.stderr
    assert not (tmp_path / "p.json").exists()


def test_a_format_that_no_engine_can_give_is_an_error(tmp_path):
    result = run_cli("solve", RANDOM, "--proof", tmp_path / "p", "--proof-format", "certificate")
    assert (result.returncode, "s UNSATISFIABLE" in result.stdout) == (1, True)
    assert "no proof was written as certificate" in result.stderr


def test_convert_writes_what_a_proof_under_assumptions_refutes(tmp_path):
    (file := tmp_path / "f.cnf").write_text("p cnf 3 4\n1 2 3 0\n1 2 -3 0\n1 -2 3 0\n1 -2 -3 0\n")
    satl0.solve(satl0.read(file), assume=[-1], proof=tmp_path / "p.drat")
    assert refutes(tmp_path / "p.drat", file, "--assume", "-1")
    assert not refutes(tmp_path / "p.drat", file)


def test_a_proof_is_the_same_however_it_is_cut_into_pieces(monkeypatch, tmp_path):
    formula = satl0.Formula([[x * 1000 for x in row] for row in satl0.read(RANDOM).clauses])
    satl0.solve(formula, method="cdcl", no_confirm=True, proof=tmp_path / "whole")
    monkeypatch.setattr(drat, "_BYTES_AT_ONCE", 7)
    satl0.solve(formula, method="cdcl", no_confirm=True, proof=tmp_path / "pieces")
    assert (tmp_path / "pieces").read_text() == (tmp_path / "whole").read_text()


def test_a_full_temporary_folder_costs_the_proof_but_not_the_answer(monkeypatch, tmp_path):
    class FullDisk(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(drat, "tempfile", type("Full", (), {"TemporaryFile": FullDisk}))
    with pytest.raises(satl0.InputError, match=r"No space left.*TMPDIR") as raised:
        satl0.solve(satl0.read(RANDOM), proof=tmp_path / "p")
    assert raised.value.answer.status == "UNSATISFIABLE"
    assert not list(tmp_path.iterdir())


def test_the_answer_survives_when_time_ends_during_the_proof(monkeypatch, tmp_path):
    def slow(_self):
        yield b"1 0\n"
        raise OutOfTime

    monkeypatch.setattr(drat.ProofPipe, "text", slow)
    answer = satl0.solve(satl0.read(RANDOM), proof=tmp_path / "p")
    assert (answer.status, answer.checked_by) == ("UNSATISFIABLE", ("pysat:glucose4",))
    assert (answer.stopped, answer.proof, list(tmp_path.iterdir())) == ("time_limit", None, [])


@needs_full_device
@pytest.mark.parametrize(
    ("file", "flag", "status"),
    [(RANDOM, "--proof", "UNSATISFIABLE"), (EXAMPLES / "3sat-sat.cnf", "--save-student", "SAT")],
)
def test_on_a_full_disk_the_answer_comes_and_then_the_error(file, flag, status):
    result = run_cli("solve", file, flag, "/dev/full")
    assert (result.returncode, f"\ns {status}" in result.stdout) == (1, True)
    assert "written" not in result.stdout
    assert "No space left" in result.stderr


def test_a_slow_second_opinion_leaves_time_for_the_proof(monkeypatch, tmp_path):
    def uses_all_its_time(_formula, deadline):
        patience.append(deadline.remaining)

    patience = []
    monkeypatch.setattr("satl0.checker.unsat.also_unsatisfiable", uses_all_its_time)
    answer = satl0.solve(satl0.read(RANDOM), proof=tmp_path / "P.DRAT", time=8)
    assert (answer.proof, answer.checked_by) == ("drat", ())
    assert patience[0] <= 4


@needs_full_device
def test_the_error_of_a_failed_write_can_come_back_from_another_process():
    with pytest.raises(OSError, match="No space left") as raised:
        satl0.solve([[1], [-1]], no_cdcl=True, proof="/dev/full")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.answer.status) == (str(raised.value), "UNSATISFIABLE")


def test_a_finder_without_a_proof_gets_one_from_another_engine(tmp_path, monkeypatch):
    queens = tmp_path / "queens.dlx"
    queens.write_text(run_cli("generate", "queens", "-n", "3").stdout)
    monkeypatch.setattr(searching, "race", lambda task, _: raced(task, "search"))
    for source in (queens, REGULAR):
        answer = satl0.solve(satl0.read(source), proof=tmp_path / "p")
        assert (answer.found_by, answer.status) == ("search", "UNSATISFIABLE")
        if answer.proof == "drat":
            assert refutes(tmp_path / "p", source)
        else:
            assert run_cli("check", source, tmp_path / "p").returncode == 0
    assert answer.proof == "certificate"
