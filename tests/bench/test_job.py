import gzip
import shlex
import sys

import pytest

from satl0.base.errors import OptionError
from satl0.bench.job import Settings
from satl0.bench.record import Outcome
from satl0.bench.solvers import choose_solvers, parse_solver
from satl0.bench.suite import plan, run_locally
from satl0.formats.collection import collect
from tests.bench.fakes import SAT, SAY_MODEL, SAY_UNSAT, program, write_files

HOG = "import time; data = b'x' * (200 << 20); time.sleep(60)"


def run(path, flag, time=30, memory=4096):
    solver = parse_solver(flag.removeprefix("--solver="))
    return list(run_locally(plan(collect([path]), [solver], Settings(time, memory)), 2))


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path, {"a.cnf": SAT})


@pytest.mark.parametrize(
    ("script", "status", "note"),
    [
        (SAY_MODEL + "; exit 10", Outcome.SAT, ""),
        (SAY_UNSAT, Outcome.UNSAT, ""),
        ("echo s UNKNOWN", Outcome.UNKNOWN, ""),
        ("echo s SATISFIABLE; echo v 1 2 0", Outcome.WRONG, "in its model"),
        ("echo s SATISFIABLE; echo v 1 -1 -2 0", Outcome.WRONG, "in its model"),
        (SAY_MODEL + "; exit 30", Outcome.SAT, ""),
        (SAY_MODEL + "; kill -11 $$", Outcome.SAT, ""),
        ("echo s SATISFIABLE; echo v 1 2 0; exit 30", Outcome.WRONG, "in its model"),
        ("echo s SATISFIABLE; echo v 1; kill -9 $$", Outcome.CRASH, "signal 9"),
        ("echo s SATISFIABLE; echo v one two; exit 10", Outcome.CRASH, "no answer"),
        ("echo s SATISFIABLE; exit 20", Outcome.CRASH, "code 20"),
        ("echo s UNSATISFIABLE; exit 10", Outcome.CRASH, "code 10"),
        ("exit 20", Outcome.UNSAT, ""),
        ("echo c UNKNOWN", Outcome.UNKNOWN, ""),
        ("echo s UNKNOWN; exit 1", Outcome.UNKNOWN, ""),
        ("echo s UNSATISFIABLE; kill -9 $$", Outcome.CRASH, "signal 9"),
        ("echo broken >&2; exit 1", Outcome.CRASH, "code 1: broken"),
        (r"printf '\377 noise'", Outcome.CRASH, "no answer"),
        ("""echo '{"status": "fine", "model": null}'""", Outcome.CRASH, "no answer"),
        ("echo std::bad_alloc >&2; exit 1", Outcome.OUT_OF_MEMORY, "out of memory"),
    ],
)
def test_what_a_program_does_decides_its_status(folder, script, status, note):
    [result] = run(folder, program("fake", script))
    assert result.status == status
    assert note in (result.note or "")
    assert bool(result.checked_by) == (status == Outcome.SAT)


def test_a_run_ends_at_the_time_limit(folder):
    [result] = run(folder, program("slow", f"sleep 20; {SAY_MODEL}"), time=0.1)
    assert result.status == Outcome.TIMEOUT
    assert 0.1 <= result.seconds < 20


def test_a_childs_memory_counts_against_the_limit(folder):
    [result] = run(folder, program("hog", shlex.join([sys.executable, "-c", HOG]) + "; :"), 30, 100)
    assert result.status == Outcome.OUT_OF_MEMORY
    assert result.peak_megabytes > 100
    assert result.seconds < 30


def test_a_run_has_one_blas_thread_and_is_not_charged_the_harness_memory(folder, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    [result] = run(folder, program("small", f"test $OPENBLAS_NUM_THREADS = 1 && ({SAY_MODEL})"))
    assert result.status == Outcome.SAT
    assert 0 < result.peak_megabytes < 25


def test_a_program_gets_plain_dimacs(tmp_path):
    (tmp_path / "a.cnf.gz").write_bytes(gzip.compress(SAT.encode()))
    [result] = run(tmp_path, program("reader", f"grep -q '^p cnf 2 2' \"$0\" && ({SAY_MODEL})"))
    assert result.status == Outcome.SAT


@pytest.mark.parametrize("solver", ["cadical300", "satl0-fast"])
def test_the_manifest_gives_each_file_its_mode(tmp_path, solver):
    triangle = "p cnf 3 3\n1 2 0\n2 3 0\n1 3 0\n"
    manifest = "path\tmode\texpected\nor.cnf\tcnf\tSAT\none.cnf\t1in3\tUNSAT\n"
    write_files(tmp_path, {"or.cnf": triangle, "one.cnf": triangle, "MANIFEST.tsv": manifest})
    assert {r.instance: (r.status, r.expected) for r in run(tmp_path, solver)} == {
        "or.cnf": (Outcome.SAT, "SAT"),
        "one.cnf": (Outcome.UNSAT, "UNSAT"),
    }


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["nobody"], "unknown solver"),
        (["x=./no-such-program {}"], "cannot find"),
        (["x=sh -c 'open"], "quotes"),
        (["x=sh {result}"], "needs {} for the instance"),
        (["x=sh", "x=cadical300"], "same label"),
        (["satl0-student"], "needs --student"),
    ],
)
def test_bad_solver_names_are_refused(names, message):
    with pytest.raises(OptionError, match=message):
        choose_solvers(names, with_students=False)


def test_a_taught_run_keeps_its_levels(tmp_path):
    [result] = run(write_files(tmp_path, {"a.cnf": "p 1in3 5 2\n1 2 3 0\n3 4 5 0\n"}), "satl0")
    assert result.status == Outcome.SAT
    assert result.levels[0]["nodes"] >= 1
