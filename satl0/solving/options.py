"""The options of a solve, and which of them contradict each other.

The command line reads this for its help, so it must not import a numerical library.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from satl0.base.errors import OptionError
from satl0.base.files import FilePath, require_writable
from satl0.base.limits import MAX_DEPTH, MAX_SAMPLES, require_count

if TYPE_CHECKING:
    from satl0.factor.samples import Factoriser
    from satl0.sparse.l1 import L1Solver
    from satl0.student.student import Student

CHOICES = {
    "method": ("curriculum", "student", "elimination", "l1", "projection", "walk", "cdcl"),
    "curriculum": ("I", "II", "III"),
    "fill": ("signs", "assignments"),
    "factor": ("l4", "hebbian", "unbiased", "group"),
    "proof_format": ("drat", "certificate"),
    "l1": ("batch", "omp", "gradient", "highs", "cvxpy"),
}
_TEACHING = ("curriculum", "fill", "depth", "samples", "factor", "l1", "witness", "save_student")
_MOST = {"depth": MAX_DEPTH, "samples": MAX_SAMPLES}


@dataclass(frozen=True)
class Options:
    """The flags of `satl0 solve`, as in docs/commands.md, and whom a given witness is owed to."""

    seed: int = 0
    method: str | None = None
    fast: bool = False
    no_cdcl: bool = False
    students: Sequence["Student | FilePath"] = ()
    assume: Sequence[int] = ()
    models: int | str | None = None
    proof: FilePath | None = None
    proof_format: str | None = None
    no_confirm: bool = False
    curriculum: str | None = None
    fill: str | None = None
    depth: int | None = None
    samples: int | None = None
    factor: "str | Factoriser | None" = None
    l1: "str | L1Solver | None" = None
    witness: Sequence[int] | None = None
    witness_from: str = "file"
    save_student: FilePath | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            plugged_in = name in ("factor", "l1") and callable(value)
            if not (value is None or plugged_in or (isinstance(value, str) and value in choices)):
                raise OptionError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        for name, most in _MOST.items():
            if (value := getattr(self, name)) is not None:
                require_count(_flag(name), value, most)
        if self.proof_format and self.proof is None:
            raise OptionError("--proof-format needs --proof FILE")
        counted = isinstance(self.models, Integral) and int(self.models) >= 1
        if not counted and self.models not in (None, "all"):
            raise OptionError(f"--models must be 'all' or at least 1, not {self.models!r}")
        if self.method == "student" and not self.students:
            raise OptionError("--method student needs --student FILE")
        if clash := self._clash():
            raise OptionError(f"{clash[0]} and {clash[1]} contradict each other; drop one")

    @property
    def only_method(self) -> str | None:
        """The one method to run, with no fallback. A teaching flag implies `curriculum`."""
        return self.method or ("curriculum" if self._teaching_flags() else None)

    @property
    def wanted_proof(self) -> str | None:
        """The proof's format, by its flag or by the file's name. None takes whichever comes."""
        named_drat = self.proof is not None and ".drat" in Path(self.proof).suffixes[-2:]
        cdcl_may_run = not self.no_cdcl and self.method != "elimination"
        return self.proof_format or ("drat" if named_drat and cdcl_may_run else None)

    def require_writable(self, *inputs: FilePath | None) -> None:
        """A run writes a student or a proof, never both, so the two may share a name."""
        for path in (self.save_student, self.proof):
            if path is not None:
                require_writable(path, *inputs)

    def _teaching_flags(self) -> list[str]:
        return [_flag(name) for name in _TEACHING if getattr(self, name) is not None]

    def _clash(self) -> tuple[str, str] | None:
        teaching, method = self._teaching_flags(), f"--method {self.method}"
        if self.method in ("l1", "student"):  # these solve an l1 problem too
            teaching = [flag for flag in teaching if flag != "--l1"]
        asked = method if self.method else next(iter(teaching), "")
        clashes = {
            (method, "".join(teaching[:1])): teaching and self.only_method != "curriculum",
            ("--fast", asked): self.fast and self.only_method,
            ("--student", asked): self.students and self.only_method not in (None, "student"),
            ("--models", asked): self.models
            and self.only_method in ("curriculum", "student", "l1"),
            ("--proof", method): self.proof
            and self.method in ("student", "l1", "projection", "walk"),
            ("--proof-format drat", "--no-cdcl"): self.proof_format == "drat" and self.no_cdcl,
            (f"--proof-format {self.proof_format}", method): (self.proof_format, self.method)
            in (("drat", "elimination"), ("certificate", "cdcl")),
            ("--no-cdcl", method): self.no_cdcl and self.method == "cdcl",
            ("--fill", f"--curriculum {self.curriculum}"): (
                self.fill and self.curriculum in ("I", "II")
            ),
        }
        return next((flags for flags, holds in clashes.items() if holds), None)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
