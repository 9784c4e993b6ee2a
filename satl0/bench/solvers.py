"""What a solver's name stands for."""

import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from satl0 import __version__
from satl0.base.errors import OptionError
from satl0.bench.peers.table import OFFERED, Peer, find_peer

STUDENT = "satl0-student"
_PRESETS = {
    "satl0": [],
    "satl0-fast": ["--fast"],
    "satl0-own": ["--fast", "--no-cdcl"],
    STUDENT: ["--fast"],
}
_TIME_TO_PRINT = 0.3  # seconds before the limit at which a run that teaches is told to stop
_NOT_STORED_FILES = ("/dev/", "/proc/")  # /dev/stdout is a file whenever output goes to one


@dataclass(frozen=True)
class Solver:
    """`version` changes when the solver does."""

    name: str
    kind: Literal["satl0", "peer", "program"]
    words: tuple[str, ...]
    takes_students: bool = False
    version: str = ""
    peer: Peer | None = None

    @property
    def seeded(self) -> bool:
        """Whether a run's seed reaches it, as a setting or as the order of its rows."""
        return self.kind != "program" or self._mentions("{seed}")

    @property
    def threaded(self) -> bool:
        """Whether it may use several cores. Nothing says that an outside program doesn't."""
        return self.peer is None or self.peer.threaded

    def warning_seconds(self, seconds: float) -> float:
        """How long before the limit a run that teaches must stop, to print its witness in time."""
        teaches = self.kind == "satl0" and "--fast" not in self.words
        return min(_TIME_TO_PRINT, seconds / 2) if teaches else 0.0

    def command(
        self,
        path: str,
        mode: str,
        seconds: float,
        seed: int,
        students: Sequence[str],
        result: str,
        format: str | None,
    ) -> list[str]:
        if self.peer:
            return self.peer.command(path, seed)
        if self.kind == "program":
            words = self.words if self._mentions("{}") else [*self.words, "{}"]
            return [
                word.replace("{seed}", str(seed)).replace("{result}", result).replace("{}", path)
                for word in words
            ]
        flags = ["--json", "--relaxed", f"--seed={seed}", *self.words]
        if format:
            flags.append(f"--format={format}")
        if mode:
            flags.append(f"--mode={mode}")
        if self.takes_students:
            flags += [f"--student={student}" for student in students]
        if warning := self.warning_seconds(seconds):
            flags.append(f"--time={seconds - warning}")
        return [sys.executable, "-P", "-m", "satl0", "solve", *flags, "--", path]

    def _mentions(self, placeholder: str) -> bool:
        return any(placeholder in word for word in self.words)


def is_solver_name(word: str) -> bool:
    return word in _PRESETS or find_peer(word) is not None


def choose_solvers(texts: Sequence[str], with_students: bool) -> list[Solver]:
    """Students go to `satl0-student`, which joins the others if it wasn't named."""
    solvers = [parse_solver(text) for text in dict.fromkeys(texts)]
    if len({solver.name for solver in solvers}) < len(solvers):
        raise OptionError("two solvers have the same label; rename one")
    if any(solver.takes_students for solver in solvers):
        if not with_students:
            raise OptionError(f"{STUDENT} needs --student FILE")
    elif with_students:
        solvers.insert(0, parse_solver(STUDENT))
    return solvers


def parse_solver(text: str) -> Solver:
    """A peer's name; a satl0 name, with any flags; or LABEL=COMMAND.

    In a command {} is the instance, {seed} the run's seed, and {result} a file for the answer.
    Without {}, the instance is the last argument. The program's version is a digest of it and of
    each existing file that its arguments name, so a file that it writes must be {result}.
    """
    label, equals, command = text.partition("=")
    if not equals or not label or " " in label:
        label, command, equals = text, text, ""
    try:
        first, *rest = shlex.split(command)
    except ValueError:
        raise OptionError(f"cannot read the solver {text!r}; check its quotes") from None
    if first in _PRESETS:
        words = (*_PRESETS[first], *rest)
        return Solver(label, "satl0", words, first == STUDENT, f"satl0 {__version__}")
    if not rest and (peer := find_peer(first)):
        return Solver(label, "peer", (first,), version=peer.version(), peer=peer)
    if not equals:
        names = ", ".join([*_PRESETS, *OFFERED])
        raise OptionError(f"unknown solver {text!r}; use LABEL=COMMAND, or one of {names}")
    if not (executable := shutil.which(first)):
        raise OptionError(f"cannot find the program {first!r} of solver {label}; give its path")
    if "{result}" in command and "{}" not in command:
        raise OptionError(f"solver {label} has {{result}}, so it needs {{}} for the instance too")
    return Solver(label, "program", (first, *rest), version=_digest(executable, rest))


def _digest(executable: str, arguments: Sequence[str]) -> str:
    """Of a program and the files that its arguments name, as in `run.py` or `--config=FILE`."""
    digest = hashlib.sha256()
    values = [word.partition("=")[2] for word in arguments]
    for path in [executable, *arguments, *values]:
        is_stream = path != executable and path.startswith(_NOT_STORED_FILES)
        if os.path.isfile(path) and not is_stream:
            with open(path, "rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256 {digest.hexdigest()[:16]}"
