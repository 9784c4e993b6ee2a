"""Keep the project installed in .venv. Usage: python3 scripts/environment.py [EXTRA...]

This needs only the standard library, and writes only to standard error.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_STAMP = VENV / "satl0-installed"  # the fingerprint, then the extras
_OLDEST_PYTHON = (3, 11)
_BUILD_INPUTS = ("pyproject.toml", "setup.py", "satl0/**/*.p[yx][xd]", "satl0/**/*.h")


def prepare(extras: Iterable[str] = ()) -> None:
    """Install the project with these extras, unless that is done and still current."""
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit("error: satl0 needs Python 3.11 or later; run this script with a newer one")
    stamp = _STAMP.read_text().split() if PYTHON.exists() and _STAMP.exists() else []
    wanted = [_fingerprint(), *sorted({*stamp[1:], *extras})]
    if stamp == wanted:
        return
    print(f"Installing satl0 in {VENV}.", file=sys.stderr)
    print("This can take a minute or two, and later runs skip it.", file=sys.stderr)
    if not stamp:
        _step("create .venv", [sys.executable, "-m", "venv", str(VENV)])
    # Extras are named apart from the project, so that adding one doesn't build the kernels again.
    project = [] if stamp[:1] == wanted[:1] else ["--editable", "."]
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    _step("install satl0", [*pip, "install", *project, *_requirements(wanted[1:])])
    # A normal install has bytecode too. It keeps starts quick where Python may not write any.
    _step("compile satl0's modules", [str(PYTHON), "-m", "compileall", "-q", "satl0"])
    _STAMP.write_text("\n".join(wanted))


def run_module(module: str, arguments: list[str]) -> NoReturn:
    """Hand over to a module in .venv, which then gets the signals and sets the exit code."""
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if os.name == "nt":  # there, exec returns to the shell at once and loses the exit code
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def _fingerprint() -> str:
    """What an editable install doesn't follow: its place, its metadata and the kernels."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in _BUILD_INPUTS for path in ROOT.glob(pattern)):
        digest.update(os.fsencode(path) + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _requirements(extras: list[str]) -> list[str]:
    """Those of the project and of these extras, which pip must satisfy together."""
    import tomllib  # an older Python lacks it, and must get as far as the message in `prepare`

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    known = settings["project"]["optional-dependencies"]
    # Whether Ganak can be installed is for setup.py to say.
    own = [each for each in settings["tool"]["satl0"]["dependencies"] if "pyganak" not in each]
    if unknown := [extra for extra in extras if extra not in known]:
        sys.exit(f"error: there is no extra {unknown[0]!r}; choose from {', '.join(known)}")
    return [*own, *(each for extra in extras for each in known[extra])]


def _step(goal: str, command: list[str]) -> None:
    # Standard input may hold a formula, and standard output is for the answer.
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"error: could not {goal}; fix the cause shown above and run this again")


if __name__ == "__main__":
    prepare(sys.argv[1:])
