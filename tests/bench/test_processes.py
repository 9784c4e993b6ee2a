"""What a measured run may do with its output, its descendants, its memory and its cores."""

import json
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from satl0.base.errors import OptionError
from satl0.bench.job import Settings
from satl0.bench.measure import measure
from satl0.bench.solvers import parse_solver
from satl0.bench.suite import plan, run_locally
from satl0.formats.collection import collect
from tests.bench.fakes import SAT, SAY_MODEL, background, program, wait_for, write_files

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
SLEEPER = "sh -c 'echo $$ > draft; mv draft pid; exec sleep 100'"
AWAIT_SLEEPER = "until test -e pid; do sleep 0.01; done"
ESCAPES = [f"timeout 100 {SLEEPER} &", f"setsid {SLEEPER} &", f"(setsid {SLEEPER} &);"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shell(tmp_path):
    def run(script, seconds=60, **options):
        return measure(["sh", "-c", script], seconds, 4096, tmp_path, **options)

    return run


def sleeper_is_gone(folder):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(int((folder / "pid").read_text())).status() == psutil.STATUS_ZOMBIE
    return True


def test_output_opened_again_by_name_comes_out_whole(shell):
    run = shell("echo a; echo b > /dev/stdout; echo c; echo d >&2; echo e > /dev/stderr")
    assert (run.output, run.errors) == ("a\nb\nc\n", "d\ne\n")


@pytest.mark.skipif(not shutil.which("minisat"), reason="needs minisat")
def test_minisat_writes_its_model_to_standard_output(shell, tmp_path):
    write_files(tmp_path, {"a.cnf": SAT})
    lines = shell("minisat -verb=0 a.cnf /dev/stdout").output.splitlines()
    assert {"SATISFIABLE", "SAT", "1 -2 0"} <= set(lines)


def test_large_output_is_kept_and_is_not_the_runs_memory(shell):
    run = shell("yes | head -c 50000000; yes | head -c 3000000 >&2")
    assert (run.code, len(run.output), len(run.errors)) == (0, 50_000_000, 3_000_000)
    assert run.megabytes < 25


@linux
@pytest.mark.parametrize("escape", ESCAPES)
@pytest.mark.parametrize("ending", ["exit", "kill -9 $PPID; sleep 100"])
def test_no_descendant_outlives_a_run_or_its_launcher(shell, tmp_path, escape, ending):
    run = shell(f"{escape} {AWAIT_SLEEPER}; {ending}")
    assert sleeper_is_gone(tmp_path)
    assert ("launcher died of signal 9" in run.errors) == (ending != "exit")


@linux
def test_no_descendant_outlives_the_keeper(shell, tmp_path):
    keeper = "$(cut -d' ' -f4 /proc/$PPID/stat)"
    run = shell(f"{ESCAPES[2]} {AWAIT_SLEEPER}; kill -9 {keeper}; sleep 100")
    assert sleeper_is_gone(tmp_path)
    assert run.seconds < 60


@linux
def test_no_descendant_outlives_the_time_limit(shell, tmp_path):
    assert shell(f"timeout 100 {SLEEPER}; :", seconds=1).seconds >= 1
    assert sleeper_is_gone(tmp_path)


@linux
def test_the_end_of_one_run_leaves_another_alone(shell, tmp_path):
    (tmp_path / "other").mkdir()
    script = f"{ESCAPES[2]} until test -e done; do sleep 0.01; done"
    with ThreadPoolExecutor() as threads:
        other = threads.submit(measure, ["sh", "-c", script], 60, 4096, tmp_path / "other")
        wait_for((tmp_path / "pid").exists)
        shell("setsid sleep 100 &")
        spared = not sleeper_is_gone(tmp_path)
        (tmp_path / "done").touch()
    assert spared and other.result().code == 0


@linux
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_harness_leaves_nothing(tmp_path, monkeypatch, number):
    write_files(tmp_path, {"a.cnf": SAT})
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    solver = program("fake", f"{ESCAPES[2]} sleep 100")
    with background("satl0", "compare", "a.cnf", solver, "--time=100") as harness:
        wait_for((tmp_path / "pid").exists)
        assert list(temporary.iterdir())
        harness.send_signal(number)
        harness.wait(60)
    wait_for(lambda: sleeper_is_gone(tmp_path))
    assert number == signal.SIGKILL or not list(temporary.iterdir())


FORKS = """
import os, time
data = b'x' * (100 << 20)
for _ in range(4):
    if not os.fork():
        {}
        time.sleep(60)
time.sleep({})
"""


@linux
def test_shared_pages_count_once(tmp_path):
    run = measure([sys.executable, "-c", FORKS.format("", 1)], 60, 300, tmp_path)
    assert run.code == 0
    assert 100 < run.megabytes < 150


def test_each_forks_own_pages_count(tmp_path):
    script = FORKS.format("own = b'y' * (60 << 20)", 60)
    run = measure([sys.executable, "-c", script], 30, 300, tmp_path)
    assert run.megabytes > 300


def test_a_run_inherits_no_allocator_settings(shell, monkeypatch):
    monkeypatch.setenv("MALLOC_TRIM_THRESHOLD_", "65536")
    monkeypatch.setenv("LICENCE", "kept")
    assert shell("echo $MALLOC_TRIM_THRESHOLD_ $LICENCE").output == "kept\n"


def test_a_warning_does_not_kill_a_command_that_cannot_hear_it(shell):
    assert shell("sleep 0.2; echo done", warn_seconds=59.95).output == "done\n"


SLOW_TEACHER = """
import time
from satl0.cli import supervisor

def command():
    supervisor.if_stopped(lambda why: print(why) or 0, supervisor.deadline_for(100))
    time.sleep(100)

supervisor.supervise(command)
"""


def test_a_warning_is_a_time_limit_to_satl0(tmp_path):
    run = measure([sys.executable, "-c", SLOW_TEACHER], 60, 4096, tmp_path, warn_seconds=58)
    assert (run.code, run.output) == (0, "time_limit\n")


@linux
def test_descendants_are_pinned(shell):
    cpu = max(os.sched_getaffinity(0))
    ask = f"{sys.executable} -c 'import os; print(list(os.sched_getaffinity(0)))'; :"
    assert json.loads(shell(ask, cores=[cpu]).output) == [cpu]


def pinned_jobs(folder, script, cores):
    write_files(folder, {"a.cnf": SAT, "b.cnf": SAT})
    solver = parse_solver(program("fake", script).removeprefix("--solver="))
    return plan(collect([folder]), [solver], Settings(60, 4096, cores=cores))


@linux
def test_concurrent_runs_get_different_cores(tmp_path):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    meet = "until test $(wc -l < cpus) = 2; do sleep 0.01; done"
    script = f"grep Cpus_allowed_list /proc/self/status >> cpus; {meet}; {SAY_MODEL}"
    list(run_locally(pinned_jobs(tmp_path, script, 1), 2))
    first, second = (int(line.split()[1]) for line in (tmp_path / "cpus").read_text().splitlines())
    assert first != second


@linux
def test_cores_that_cannot_be_had_are_refused(tmp_path, monkeypatch):
    jobs = pinned_jobs(tmp_path, SAY_MODEL, len(os.sched_getaffinity(0)))
    with pytest.raises(OptionError, match="with --jobs 2 needs"):
        list(run_locally(jobs, 2))
    monkeypatch.delattr(os, "sched_setaffinity")
    with pytest.raises(OptionError, match="needs Linux"):
        list(run_locally(jobs, 1))
