import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

import satl0
from tests.helpers import EXAMPLES, ROOT, eventually, gone, run_cli

PIGEONS = ROOT / "tests" / "formula" / "cases" / "hard-pigeons.cnf"
posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def start(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return psutil.Popen([sys.executable, "-m", "satl0", *map(str, arguments)], text=True, **pipes)


@pytest.fixture(scope="module")
def too_hard(tmp_path_factory):
    """Large random 3SAT above the threshold, which no engine can settle."""
    path = tmp_path_factory.mktemp("hard") / "f.cnf"
    run_cli("generate", "ksat", "-n", 600, "--ratio", 5, "-o", path)
    return path


@pytest.fixture
def searching():
    """A solve that won't finish, and its only CDCL child once that is at work."""
    with start("solve", PIGEONS, "--method", "cdcl", "--jobs", 1, "--time", 60) as parent:
        (child,) = eventually(parent.children)
        eventually(lambda: child.cpu_times().user > 0.2)
        yield parent, child
        if parent.poll() is None:
            parent.kill()


def test_the_time_limit_gives_unknown(too_hard):
    result = run_cli("solve", too_hard, "--time", 0.7, "-q")
    assert (result.returncode, result.stdout, result.stderr) == (0, "s UNKNOWN\n", "")


def test_the_time_limit_covers_input_that_never_comes():
    with start("solve", "--time", 0.3, "-q") as process:
        assert process.wait(20) == 0
        assert process.stdout.read() == "s UNKNOWN\n"


def test_the_library_keeps_the_limit_and_leaves_no_child(too_hard):
    before = psutil.Process().children()
    answer = satl0.solve(satl0.read(too_hard), time=0.3)
    assert (answer.status, answer.reason) == ("UNKNOWN", "the time limit was reached")
    assert psutil.Process().children() == before


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_ends_parent_and_child(searching, name):
    parent, child = searching
    parent.send_signal(getattr(signal, name))
    output, errors = parent.communicate(timeout=20)
    assert eventually(lambda: gone(child))
    assert errors == ""
    if name != "SIGKILL":
        assert output.endswith("s UNKNOWN\n")
        assert parent.returncode == 128 + getattr(signal, name)


@posix
def test_a_crashed_child_means_unknown(searching):
    parent, child = searching
    child.send_signal(signal.SIGKILL)
    output, _ = parent.communicate(timeout=20)
    assert parent.returncode == 0
    assert "the CDCL process died of signal 9" in output
    assert output.endswith("s UNKNOWN\n")


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "wide.cnf").write_text("p cnf 500000 1\n1 0\n")
    with start("solve", tmp_path / "wide.cnf", "--fast") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""


def test_an_unwritable_path_is_reported_before_the_work(tmp_path):
    result = run_cli("solve", PIGEONS, "--save-student", tmp_path / "no" / "student.npz")
    assert (result.returncode, result.stdout) == (1, "")
    assert "cannot write" in result.stderr


def test_a_foreign_student_file_gets_a_clear_error():
    result = run_cli("solve", EXAMPLES / "3sat-sat.cnf", "--student", PIGEONS)
    assert result.returncode == 1
    assert "is no satl0 student" in result.stderr


@posix
def test_a_crashed_child_is_reported_at_once_while_other_engines_go_on(too_hard):
    with start("solve", too_hard, "--json", "--time", 60) as parent:
        (child,) = eventually(parent.children)
        child.send_signal(signal.SIGKILL)
        first_words = parent.stderr.readline()
        parent.terminate()
        answer = json.loads(parent.stdout.read())
    # With one core, or no walk, the other engines have already ended.
    assert "the CDCL process died of signal 9" in first_words + answer["reason"]
    assert answer["stopped"] in ("interrupt", "crash")
