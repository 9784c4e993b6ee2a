"""Outside programs that misbehave on request, and records made by hand."""

import shlex
import subprocess
import sys
import time
from contextlib import contextmanager

from click.testing import CliRunner

from satl0.bench.record import Outcome, Record
from satl0.cli import cli

SAT = "p cnf 2 2\n1 0\n-2 0\n"
UNSAT = "p cnf 1 2\n1 0\n-1 0\n"
SAY_MODEL = "echo s SATISFIABLE; echo v 1 -2 0"
SAY_UNSAT = "echo s UNSATISFIABLE; exit 20"


def program(label, script):
    """The flag for a shell script as a solver. The instance is its $0."""
    return f"--solver={label}=sh -c {shlex.quote(script)} {{}}"


def write_files(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def invoke(*arguments):
    """Run a command in this process. InputError comes out as it is."""
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@contextmanager
def background(*arguments, **options):
    """`python -m ...`, killed with SIGKILL when the block ends."""
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def record(instance, solver, seconds, status=Outcome.SAT, family="f", **fields):
    return Record(instance, solver, 0, 0, family, None, 10.0, status, seconds, **fields)
