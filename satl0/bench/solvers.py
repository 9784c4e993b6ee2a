"""What a solver's name stands for."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pysat.solvers import SolverNames

from satl0.base.errors import OptionError

STUDENT = "satl0-student"
_PRESETS = {
    "satl0": [],
    "satl0-fast": ["--fast"],
    "satl0-own": ["--fast", "--no-cdcl"],
    STUDENT: ["--fast"],
}
_PYSAT = {name: aliases for name, aliases in vars(SolverNames).items() if name[0] != "_"}
_TIME_TO_PRINT = 0.3


@dataclass(frozen=True)
class Solver:
    name: str
    kind: Literal["satl0", "pysat", "program"]
    words: tuple[str, ...]
    takes_students: bool = False

    def command(
        self, path: str, mode: str, seconds: float, seed: int, students: Sequence[str]
    ) -> list[str]:
        if self.kind == "program":
            words = self.words if any("{}" in word for word in self.words) else [*self.words, "{}"]
            return [word.replace("{}", path) for word in words]
        if self.kind == "pysat":
            return [sys.executable, "-P", "-m", "satl0.bench.peer", *self.words, path, mode]
        flags = ["--json", "--relaxed", f"--seed={seed}", *self.words]
        if mode:
            flags.append(f"--mode={mode}")
        if self.takes_students:
            flags += [f"--student={student}" for student in students]
        if "--fast" not in flags:  # so that it can print its witness before it is killed
            flags.append(f"--time={max(seconds - _TIME_TO_PRINT, seconds / 2)}")
        return [sys.executable, "-P", "-m", "satl0", "solve", *flags, "--", path]


def is_solver_name(word: str) -> bool:
    return word in _PRESETS or word in _PYSAT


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
    """A PySAT name; a satl0 name, with any flags; or LABEL=COMMAND, where {} is the file."""
    label, equals, command = text.partition("=")
    if not equals or not label or " " in label:
        label, command, equals = text, text, ""
    try:
        first, *rest = shlex.split(command)
    except ValueError:
        raise OptionError(f"cannot read the solver {text!r}; check its quotes") from None
    if first in _PRESETS:
        return Solver(label, "satl0", (*_PRESETS[first], *rest), first == STUDENT)
    if not rest and any(first.lower() in aliases for aliases in _PYSAT.values()):
        return Solver(label, "pysat", (first,))
    if not equals:
        names = ", ".join([*_PRESETS, *_PYSAT])
        raise OptionError(f"unknown solver {text!r}; use LABEL=COMMAND, or one of {names}")
    if not shutil.which(first):
        raise OptionError(f"cannot find the program {first!r} of solver {label}; give its path")
    return Solver(label, "program", (first, *rest))
