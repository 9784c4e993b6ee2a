import os
import re
import sys

import psutil
import pytest

from satl0.base.errors import InputError
from satl0.bench.store import load_records
from satl0.cli.tables import print_comparison
from tests.bench.fakes import (
    SAT,
    SAY_MODEL,
    SAY_UNSAT,
    UNSAT,
    background,
    invoke,
    program,
    record,
    wait_for,
    write_files,
)
from tests.helpers import EXAMPLES, run_cli

HONEST, LIAR = program("honest", SAY_MODEL), program("liar", SAY_UNSAT)


@pytest.fixture(autouse=True)
def suite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a killed harness leaves its scratch folder
    return write_files(tmp_path / "suite", {"a.cnf": SAT})


@pytest.fixture
def out(tmp_path):
    return tmp_path / "results"


def test_no_failure_stops_the_suite_and_alarms_come_first(suite, out):
    write_files(suite, {"bad.cnf": "p cnf x\n"})
    (suite / "gone.cnf").symlink_to("nowhere")
    wrong = program("wrong", "echo s SATISFIABLE; echo v -1 -2 0")
    run = run_cli("bench", suite, program("crash", "exit 7"), wrong, HONEST, "--jobs=2")
    assert (run.returncode, run.stderr) == (3, "")
    assert run.stdout.startswith("ALARM: a.cnf: wrong said SAT")
    statuses = [result.status for result in sorted(load_records(out), key=lambda r: r.key)]
    assert statuses == ["CRASH", "SATISFIABLE", "WRONG", *["UNREADABLE"] * 6]


@pytest.mark.parametrize(
    ("expected", "solvers", "alarm"),
    [
        ("SAT", [LIAR], "liar said UNSAT, but known to be SAT"),
        ("UNSAT", [HONEST], "listed as UNSAT, but honest gave a checked model"),
        ("", [LIAR, HONEST], "disagreement: UNSAT from liar, a checked model from honest"),
    ],
)
def test_contradictions_raise_an_alarm(suite, expected, solvers, alarm):
    write_files(suite, {"MANIFEST.tsv": f"path\texpected\na.cnf\t{expected}\n"})
    run = invoke("compare", suite, *solvers)
    assert run.exit_code == 3
    assert run.output.startswith(f"ALARM: a.cnf: {alarm}\n")
    assert " NO " in run.output


def test_failures_that_are_not_wrong_answers_exit_with_zero(suite):
    run = invoke("compare", suite, program("crash", "exit 7"), HONEST)
    assert run.exit_code == 0
    assert re.search(r"crash +CRASH .*code 7", run.output)


def test_compare_runs_the_default_solvers_and_stores_nothing(tmp_path):
    run = invoke("compare", EXAMPLES / "1in3-sat.cnf", "--mode=1in3", "--jobs=2")
    head, satl0, own, peer = run.output.splitlines()[:4]
    assert run.exit_code == 0
    assert head.split() == ["instance", "solver", "status", "seconds", "agree", "found", "by"]
    assert re.match(r"1in3-sat.cnf +satl0 +SATISFIABLE +[\d.]+ +yes .*witness .* teaching", satl0)
    assert own.split()[0] == "satl0-own"
    assert peer.split()[:2] == ["cadical300", "SATISFIABLE"]
    assert os.listdir(tmp_path) == ["suite"]


def test_compare_gives_no_star_to_a_taught_answer(capsys):
    taught = record("1", "a", 1, found_by="student", witness_from="cdcl", solve_seconds=0.1)
    print_comparison([taught, record("1", "b", 2), record("1", "c", 3)])
    assert ["*" in line for line in capsys.readouterr().out.splitlines()[1:4]] == [0, 1, 0]


@pytest.mark.skipif(sys.platform == "darwin", reason="file names there must be UTF-8")
def test_odd_file_names_survive_storing_and_resuming(suite, out):
    name = os.fsdecode(b"-<i>'\"\n$(x)\xff.cnf")
    (suite / "a.cnf").rename(suite / name)
    for _ in range(2):
        assert invoke("bench", suite, "--solver=cadical300").exit_code == 0
    assert [(r.instance, r.status) for r in load_records(out)] == [(name, "SATISFIABLE")]


def test_a_killed_harness_leaves_no_solver_and_resumes(suite, out, tmp_path):
    write_files(suite, {"b.cnf": UNSAT, "c.cnf": SAT})
    hang = "test -e pids || (sleep 100 & echo $$ $! > draft; mv draft pids; wait)"
    script = f"echo >> calls; if grep -q 'cnf 1' \"$0\"; then {hang}; {SAY_UNSAT}; fi; {SAY_MODEL}"
    command = ["bench", suite, program("fake", script), "--time=100"]
    with background("satl0", *command):
        wait_for((tmp_path / "pids").exists)
        solvers = [psutil.Process(int(pid)) for pid in (tmp_path / "pids").read_text().split()]
        with pytest.raises(InputError, match="another run is writing"):
            invoke(*command)
    wait_for(lambda: not any(map(is_alive, solvers)))
    [before] = load_records(out)

    assert invoke(*command).exit_code == 0
    assert load_records(out)[0] == before
    assert [result.instance for result in load_records(out)] == ["a.cnf", "b.cnf", "c.cnf"]
    assert (tmp_path / "calls").read_text() == "\n" * 4


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_half_a_line_is_run_again(suite, out):
    seeded = f"{HONEST} {{seed}}"
    invoke("bench", suite, seeded, "--repeat=3", "--seed=5")
    first, second, _ = (out / "results.jsonl").read_bytes().splitlines(keepends=True)
    (out / "results.jsonl").write_bytes(first + second[:40])
    assert invoke("bench", suite, seeded, "--repeat=3", "--seed=5").exit_code == 0
    assert (out / "results.jsonl").read_bytes().startswith(first)
    assert [result.seed for result in load_records(out)] == [5, 6, 7]


def test_other_settings_are_refused(suite, out):
    invoke("bench", suite, HONEST)
    stored = (out / "results.jsonl").read_bytes()
    changes = {
        "--time was 10 and is 5": [HONEST, "--time=5"],
        "--memory was 4096 and is 100": [HONEST, "--memory=100"],
        "--seed was 0 and is 1": [HONEST, "--seed=1"],
        "--cores was not set and is 1": [HONEST, "--cores=1"],
        "solver honest ran": [program("honest", SAY_UNSAT)],
        "the mode of a.cnf was not set and is 1in3": [HONEST, "--mode=1in3"],
    }
    for conflict, flags in changes.items():
        with pytest.raises(InputError, match=f"other settings: {conflict}"):
            invoke("bench", suite, *flags)
    write_files(suite, {"a.cnf": UNSAT})
    with pytest.raises(InputError, match=r"other settings: the file a\.cnf changed"):
        invoke("bench", suite, HONEST)
    assert (out / "results.jsonl").read_bytes() == stored


def test_the_report_needs_only_the_results(suite, out):
    invoke("bench", suite, HONEST, LIAR)
    summary = (out / "summary.csv").read_bytes()
    assert "Settings and machine" in (out / "report.html").read_text(encoding="utf-8")
    for path in [suite / "a.cnf", out / "settings.json", out / "summary.csv", out / "report.html"]:
        path.unlink()
    assert invoke("report", out).exit_code == 3
    assert (out / "summary.csv").read_bytes() == summary
    assert "UNSAT from liar" in (out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no finished run"), ("[1\n", "line 1: damaged"), ('{"format_version": 99}\n', "newer")],
)
def test_bad_results_are_refused(out, text, message):
    with pytest.raises(InputError, match=message):
        invoke("report", write_files(out, {"results.jsonl": text}))
