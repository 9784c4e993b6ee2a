from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from distributed import LocalCluster

import satl0
from satl0.bench.cluster import run_on_cluster
from satl0.bench.job import Settings
from satl0.bench.solvers import parse_solver
from satl0.bench.store import load_records
from satl0.bench.suite import plan
from satl0.formats.collection import collect
from tests.bench.fakes import SAT, SAY_MODEL, background, program, wait_for, write_files


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A scheduler's address, and its two workers. Each runs in a folder of its own."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with ExitStack() as stack:
        options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None}
        http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        scheduler = stack.enter_context(LocalCluster(**options, scheduler_kwargs=http))
        command = ["distributed.cli.dask_worker", scheduler.scheduler_address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        command += ["--dashboard-address=127.0.0.1:0"]
        workers = []
        for name in ("first", "second"):
            (tmp_path / name).mkdir()
            workers.append(stack.enter_context(background(*command, cwd=tmp_path / name)))
        wait_for(lambda: len(scheduler.scheduler.workers) == 2)
        yield scheduler.scheduler_address, workers


def test_a_worker_killed_in_a_run_loses_nothing(cluster, tmp_path):
    address, workers = cluster
    suite = write_files(tmp_path / "suite", {f"{number}.cnf": SAT for number in range(8)})
    (tmp_path / "first" / "hang").touch()
    solver = program("fake", f"test -e hang && touch hanging && sleep 100; {SAY_MODEL}")
    flags = [solver, "--time=100", "--scheduler", address, "--out", tmp_path / "out"]
    with background("satl0", "bench", suite, *flags) as harness:
        wait_for((tmp_path / "first" / "hanging").exists)
        workers[0].kill()
        assert harness.wait(60) == 0
    results = sorted((r.instance, r.status) for r in load_records(tmp_path / "out"))
    assert results == [(f"{number}.cnf", "SATISFIABLE") for number in range(8)]


def test_jobs_carry_their_files(cluster, tmp_path, monkeypatch):
    """Relative paths lead nowhere on the workers, as on a machine with another disk."""
    formula, student = tmp_path / "a.cnf", "student.npz"
    monkeypatch.chdir(write_files(tmp_path, {"bad.cnf": "p x\n"}))
    formula.write_text("p cnf 4 2\n1 2 3 0\n-1 2 4 0\n")
    satl0.solve(satl0.read(formula), method="curriculum").student.save(student)
    instances = [
        replace(instance, path=Path(instance.name)) for instance in collect(["a.cnf", "bad.cnf"])
    ]
    solver = parse_solver("satl0-student")
    jobs = plan(instances, [solver], Settings(60, 4096, students=(student,)))
    results = {result.instance: result for result in run_on_cluster(jobs, cluster[0])}
    assert (results["a.cnf"].found_by, results["a.cnf"].taught) == ("student", True)
    assert results["bad.cnf"].status == "UNREADABLE"
    assert results["bad.cnf"].note.startswith("bad.cnf")
