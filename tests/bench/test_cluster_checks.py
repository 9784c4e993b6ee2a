"""Clusters that can't run the jobs say so, in one line."""

import os
import sys
from contextlib import ExitStack

import pytest

from satl0.base.errors import InputError
from satl0.bench import cluster
from satl0.bench.job import Settings
from satl0.bench.solvers import parse_solver
from satl0.bench.suite import plan
from satl0.formats.collection import collect
from tests.bench.fakes import SAT, SAY_MODEL, background, program, wait_for, write_files

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
NO_SATL0 = {"satl0.py": "raise ModuleNotFoundError(\"No module named 'satl0'\")"}
OTHER_SATL0 = {
    "satl0/__init__.py": "",
    "satl0/bench/__init__.py": "",
    "satl0/bench/cluster.py": "__version__ = '0.0.1'",
}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a scheduler or a worker, in a folder whose `files` hide the installed satl0."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(role, files=None):
            folder = tmp_path / f"{role}-{len(list(tmp_path.iterdir()))}"
            folder.mkdir()
            flags = ["--port=0"] if role == "scheduler" else ["--no-nanny", "--nthreads=1"]
            command = [f"distributed.cli.dask_{role}", f"--scheduler-file={contact}", *LOOPBACK]
            process = stack.enter_context(
                background(*command, *flags, cwd=write_files(folder, files or {}))
            )
            text = wait_for(lambda: contact.exists() and "}" in (t := contact.read_text()) and t)
            return next(word for word in text.split('"') if word.startswith("tcp://")), process

        yield start


def jobs_in(folder, script=SAY_MODEL, **settings):
    suite = write_files(folder / "suite", {f"{number}.cnf": SAT for number in range(8)})
    solver = parse_solver(program("fake", script).removeprefix("--solver="))
    return plan(collect([suite]), [solver], Settings(60, 4096, **settings))


def test_a_scheduler_without_satl0_is_named(start, tmp_path):
    address, _ = start("scheduler", NO_SATL0)
    with pytest.raises(InputError, match=r"^the scheduler at \S+ cannot load satl0"):
        next(cluster.run_on_cluster(jobs_in(tmp_path), address))


def test_no_workers_and_then_a_worker_of_another_version_are_named(start, tmp_path, monkeypatch):
    address, _ = start("scheduler")
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 2)
    with pytest.raises(InputError, match="has no workers"):
        next(cluster.run_on_cluster(jobs_in(tmp_path), address))
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 60)
    start("worker", OTHER_SATL0)
    with pytest.raises(InputError, match=r"^the worker at \S+ has satl0 0\.0\.1"):
        next(cluster.run_on_cluster(jobs_in(tmp_path), address))


@pytest.mark.skipif(sys.platform != "linux", reason="pins its runs")
def test_a_late_worker_without_satl0_is_named_and_lives(start, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 60)
    address, _ = start("scheduler")
    _, good = start("worker")
    script = f"grep Cpus_allowed_list /proc/self/status >> {tmp_path}/cpus; {SAY_MODEL}"
    results = cluster.run_on_cluster(jobs_in(tmp_path, script, cores=1), address)
    assert next(results).status == "SATISFIABLE"
    assert int((tmp_path / "cpus").read_text().split()[1]) in os.sched_getaffinity(0)
    good.kill()
    _, late = start("worker", NO_SATL0)
    with pytest.raises(InputError, match=r"^the worker at \S+ cannot load satl0"):
        list(results)
    assert late.poll() is None
