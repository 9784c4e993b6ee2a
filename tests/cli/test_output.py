"""What a command writes arrives whole, or the command says that it didn't."""

import os
import shlex
import signal
import subprocess
import sys
import time

import pytest
from scipy import sparse

from tests.helpers import EXAMPLES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /proc")
SAT = shlex.quote(str(EXAMPLES / "3sat-sat.cnf"))
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


def shell(line, folder):
    script = f'satl0() {{ {shlex.quote(sys.executable)} -m satl0 "$@"; }}; {line}'
    return subprocess.run(
        ["bash", "-c", script], cwd=folder, env=BUFFERED, capture_output=True, text=True, timeout=60
    )


@pytest.mark.parametrize(
    "line",
    [
        "satl0 generate ksat -n 20 > /dev/full",
        "satl0 generate ksat -n 2000 > /dev/full",
        "satl0 generate ksat -n 20 >&-",
        "satl0 --version >&-",
        f"satl0 convert {SAT} --to mtx > /dev/full",
        f"satl0 solve --fast {SAT} > /dev/full",
        "mkfifo silent; satl0 solve --time 0.1 silent > /dev/full",
    ],
)
def test_lost_standard_output_is_an_error(line, tmp_path):
    result = shell(line, tmp_path)
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert result.stderr.startswith("Error: cannot write standard output: ")


def test_a_reader_that_leaves_early_is_no_error(tmp_path):
    result = shell("set -o pipefail; satl0 generate ksat -n 20000 | head -n 1", tmp_path)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.parametrize("name, redirect", [("/dev/stdout", ">>"), ("log", ">>"), ("link", ">")])
def test_a_proof_and_the_answer_share_a_log(name, redirect, tmp_path):
    (tmp_path / "f.cnf").write_text("p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n")
    (tmp_path / "link").symlink_to("/dev/stdout")
    solve = f"satl0 solve --method cdcl -q --proof {name} f.cnf"
    shell(f"{{ echo earlier; {solve}; }} {redirect} log", tmp_path)
    lines = (tmp_path / "log").read_text().splitlines()
    assert lines[0] == "earlier" and {"0", "s UNSATISFIABLE"} <= set(lines)


def test_a_matrix_survives_being_appended(tmp_path):
    shell(f"satl0 convert {SAT} --to npz >> A.npz", tmp_path)
    assert sparse.load_npz(tmp_path / "A.npz").nnz


def writing(folder, *prefix):
    """A command that has been at work on a draft for a moment."""
    words = [*prefix, sys.executable, "-m", "satl0", "generate", "ksat", "-n", "300000", "-o", "f"]
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
    while not any(folder.iterdir()) and process.poll() is None:
        time.sleep(0.005)
    return process


@pytest.mark.parametrize("name", ["SIGHUP", "SIGQUIT", "SIGTERM"])
def test_a_signal_leaves_no_draft(name, tmp_path):
    process = writing(tmp_path, "env", "--default-signal")
    process.send_signal(signal.Signals[name])
    assert process.wait(60) == 128 + signal.Signals[name]
    assert not list(tmp_path.iterdir())


def test_nohup_is_respected(tmp_path):
    process = writing(tmp_path, "nohup")
    process.send_signal(signal.SIGHUP)
    assert process.wait(60) == 0 and os.listdir(tmp_path) == ["f"]


@pytest.mark.parametrize("header", ["cnf", "1in3"])
@pytest.mark.parametrize("stage", ["cnf", "1in3", "mtx", "npz"])
def test_convert_adds_assumptions_as_unit_clauses(header, stage, tmp_path):
    from satl0 import read
    from satl0.cli import cli
    from satl0.formats.export import export

    (source := tmp_path / "f").write_text(f"p {header} 3 1\n1 2 3 0\n")
    words = ["convert", source, "--to", stage, "--assume", "1 -2", "-o", tmp_path / "got"]
    cli.main(list(map(str, words)), standalone_mode=False)
    with open(tmp_path / "wanted", "wb") as file:
        export(read(source).with_clauses([[1], [-2]]), stage, file)
    assert (tmp_path / "got").read_bytes() == (tmp_path / "wanted").read_bytes()


@pytest.mark.parametrize("header, stage", [("cnf", "1in3"), ("1in3", "cnf")])
def test_convert_writes_no_file_that_could_not_be_read(header, stage, tmp_path):
    row = " ".join(map(str, range(1, 21)))
    (tmp_path / "f").write_text(f"p {header} 268435455 1\n{row} 0\n")
    result = shell(f"satl0 convert f --to {stage} -o out", tmp_path)
    assert result.returncode == 1 and "the file would have" in result.stderr
    assert os.listdir(tmp_path) == ["f"]
