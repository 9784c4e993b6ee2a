"""The options of a solve, declared once: `satl0.solve`'s keywords and the flags follow from here.

The command line reads this for its help, so it must not import a numerical library.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from satl0.base.errors import OptionError
from satl0.base.files import COMPRESSED_SUFFIXES, FilePath, require_writable
from satl0.base.limits import (
    MAX_COLUMNS,
    MAX_DEPTH,
    MAX_JOBS,
    MAX_SAMPLES,
    is_whole,
    require_count,
    require_truth_value,
)
from satl0.engines.table import ENGINES
from satl0.runtime.deadline import require_seconds
from satl0.solving.answer import Answer

if TYPE_CHECKING:
    from satl0.base.seeds import Seed
    from satl0.factor.samples import Factoriser
    from satl0.sparse.l1 import L1Solver
    from satl0.student.student import Student

_L1_METHODS = ("l1", "student")  # they solve an l1 problem, but teach nobody
_ONE_MODEL_METHODS = ("curriculum", *_L1_METHODS)
_PROOF_SUFFIXES = {".drat": "drat", ".json": "certificate"}
# Other programs' formats. Our DRAT is no DRUP, since CaDiCaL may add clauses that are only RAT.
_FOREIGN_PROOF_SUFFIXES = frozenset(
    f".{name}"
    for names in (
        "lrat frat grat xlrup drup rup lrup idrup lidrup bdrat blrat",
        "pr dpr lpr sr dsr lsr pbp veripb pbip trace tracecheck alethe lfsc",
    )
    for name in names.split()
)
_METHODS = ("curriculum", "student", *sorted({"l1", *ENGINES} - {"cdcl"}), "cdcl")


class Flag(NamedTuple):
    """How an option looks on the command line, and what it accepts.

    `most` marks a count. With `plug_in`, a function may stand for a choice. A `teaching` option
    implies `--method curriculum`.
    """

    help: str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    most: int | None = None
    plug_in: bool = False
    teaching: bool = False


def _flag(help: str, metavar: str | None = None, **traits: Any) -> dict[str, Flag]:
    return {"flag": Flag(help, metavar, **traits)}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is a keyword of `satl0.solve`, and its `Flag` has the help for the command."""

    time: float | None = field(default=None, metadata=_flag("A limit for the whole run."))
    seed: "Seed" = field(
        default=0,
        metadata=_flag("Fixes all random choices. Which engine wins a race may still vary.", "N"),
    )
    method: str | None = field(
        default=None,
        metadata=_flag(
            "Run this one method, with no fallback.",
            choices=_METHODS,
        ),
    )
    fast: bool = field(default=False, metadata=_flag("Only the answer: teach no student."))
    no_cdcl: bool = field(default=False, metadata=_flag("Use satl0's own engines alone."))
    student: "Student | FilePath | Sequence[Student | FilePath] | None" = field(
        default=None, metadata=_flag("Try a stored student first.", "FILE")
    )
    assume: Iterable[int] = field(
        default=(),
        metadata=_flag('Add these literals as unit clauses: "1 -2" or 1,-2.', "LITERALS"),
    )
    models: int | str | None = field(
        default=None, metadata=_flag("List so many distinct models. Teaches no student.", "N|all")
    )
    proof: FilePath | None = field(
        default=None, metadata=_flag("If UNSAT, write DRAT or a certificate here.", "FILE")
    )
    no_confirm: bool = field(
        default=False,
        metadata=_flag("Ask no second solver about an UNSAT, a core or a complete list."),
    )
    curriculum: str | None = field(
        default=None,
        metadata=_flag(
            "The kind of tree. Default: III, or II where --factor or --l1 needs that.",
            choices=("I", "II", "III"),
            teaching=True,
        ),
    )
    fill: str | None = field(
        default=None,
        metadata=_flag(
            "The other columns in Curriculum III. Default: assignments.",
            choices=("signs", "assignments"),
            teaching=True,
        ),
    )
    depth: int | None = field(
        default=None,
        metadata=_flag("The tree's depth. Default: 2.", "N", most=MAX_DEPTH, teaching=True),
    )
    samples: int | None = field(
        default=None, metadata=_flag("Samples for each node.", "N", most=MAX_SAMPLES, teaching=True)
    )
    factor: "str | Factoriser | None" = field(
        default=None,
        metadata=_flag(
            "How the student factors. Default: group for III, else l4.",
            choices=("l4", "hebbian", "unbiased", "group"),
            plug_in=True,
            teaching=True,
        ),
    )
    l1: "str | L1Solver | None" = field(
        default=None,
        metadata=_flag(
            "The student's l1 solver. Default: batch. The control lstsq is least squares.",
            choices=("batch", "omp", "gradient", "highs", "cvxpy", "lstsq"),
            plug_in=True,
            teaching=True,
        ),
    )
    witness: Iterable[int] | Answer | None = field(
        default=None,
        metadata=_flag("A solver's output with the teacher's model.", "FILE", teaching=True),
    )
    save_student: FilePath | None = field(
        default=None, metadata=_flag("Store the student that was taught.", "FILE", teaching=True)
    )
    proof_format: str | None = field(
        default=None,
        metadata=_flag(
            "Default: drat for *.drat, certificate for *.json, else whichever the finder has.",
            choices=("drat", "certificate"),
        ),
    )
    columns: int | None = field(
        default=None,
        metadata=_flag(
            "Columns in a block of the curriculum.", "N", most=MAX_COLUMNS, teaching=True
        ),
    )
    jobs: int | None = field(
        default=None,
        metadata=_flag("Cores to use. Default: all, up to what helps.", "N", most=MAX_JOBS),
    )
    project: Iterable[int] | str | None = field(
        default=None,
        metadata=_flag("With --models: differ on these variables, or on the file's.", "VARS|file"),
    )
    core: bool = field(
        default=False,
        metadata=_flag("If UNSAT, give a minimal set of the assumptions, or else of constraints."),
    )

    def __post_init__(self) -> None:
        self._check_values()
        if clash := self._clash():
            raise OptionError(f"{clash[0]} and {clash[1]} contradict each other; drop one")

    @property
    def students(self) -> Sequence["Student | FilePath"]:
        if isinstance(self.student, Sequence) and not isinstance(self.student, str):
            return self.student
        return () if self.student is None else (self.student,)

    @property
    def only_method(self) -> str | None:
        """The one method to run, with no fallback. A teaching flag implies `curriculum`."""
        return self.method or ("curriculum" if self._teaching_flags() else None)

    @property
    def teaches_by_default(self) -> bool:
        """Whether a model is followed by teaching that no flag asked for."""
        return not (self.only_method or self.fast or self.models)

    @property
    def wanted_proof(self) -> str | None:
        """The proof's format, by its flag or by the file's name. None takes whichever comes."""
        return self.proof_format or _PROOF_SUFFIXES.get(self._proof_suffix)

    @property
    def _proof_suffix(self) -> str:
        """The last one, or the one before that of a compressed file."""
        name = Path(os.fspath(self.proof or "").lower())
        return (name.with_suffix("") if name.suffix in COMPRESSED_SUFFIXES else name).suffix

    def provers(self, proof_format: str | None = None) -> list[str]:
        """The engines that may run, and that write a proof of this format, or else of any."""
        allowed = [self.method] if self.method in ENGINES else list(ENGINES)
        formats = [proof_format] if proof_format else CHOICES["proof_format"]
        return [
            name
            for name in allowed
            if ENGINES[name].proof in formats and not (self.no_cdcl and name == "cdcl")
        ]

    def require_writable(self, *inputs: FilePath | None) -> None:
        """A run writes a student or a proof, never both, so the two may share a name."""
        for path in (self.save_student, self.proof):
            if path is not None:
                require_writable(path, *inputs)

    def require_name_of_a_certificate(self) -> None:
        """For a run whose only kind of proof is a certificate."""
        if (suffix := self._proof_suffix) in (".drat", *_FOREIGN_PROOF_SUFFIXES):
            raise OptionError(
                f"the proof of a bound is a certificate, and not {suffix[1:].upper()}; "
                "name the file *.json"
            )

    def _check_values(self) -> None:
        require_seconds(self.time)
        for name, flag in FLAGS.items():
            value = getattr(self, name)
            if value is None or (flag.plug_in and callable(value)):
                continue
            if flag.choices and not (isinstance(value, str) and value in flag.choices):
                raise OptionError(f"{name} must be one of {', '.join(flag.choices)}, not {value!r}")
            if flag.most:
                require_count(spelt(name), value, flag.most)
            if getattr(Options, name) is False:
                require_truth_value(name, value)
            if name in ("proof", "save_student") and not isinstance(value, str | os.PathLike):
                raise OptionError(f"{name} must be the name of a file, not {value!r}")
        counted = is_whole(self.models) and int(self.models) >= 1
        if not counted and self.models not in (None, "all"):
            raise OptionError(f"--models must be 'all' or at least 1, not {self.models!r}")
        if self.project is not None and self.models is None:
            raise OptionError("--project needs --models")
        if self.method == "student" and not self.students:
            raise OptionError("--method student needs --student FILE")
        if self.proof_format and self.proof is None:
            raise OptionError("--proof-format needs --proof FILE")
        if not self.proof_format and self._proof_suffix in _FOREIGN_PROOF_SUFFIXES:
            raise OptionError(
                f"satl0 writes no {self._proof_suffix[1:].upper()} proofs; "
                "name the file *.drat for DRAT, or *.json for a certificate"
            )

    def _teaching_flags(self) -> list[str]:
        given = (name for name in FLAGS if getattr(self, name) is not None)
        return [spelt(name) for name in given if FLAGS[name].teaching]

    def _clash(self) -> tuple[str, str] | None:
        """Two flags that contradict each other, if there are any."""
        only, teaching = self.only_method, self._teaching_flags()
        if self.method in _L1_METHODS and "--l1" in teaching:
            teaching.remove("--l1")
        # The flag that chose the method, for the message.
        chooser = f"--method {self.method}" if self.method else next(iter(teaching), "")

        if teaching and only != "curriculum":
            return chooser, teaching[0]
        if self.fast and only:
            return "--fast", chooser
        if self.students and only not in (None, "student"):
            return "--student", chooser
        if self.models and only in _ONE_MODEL_METHODS:
            return "--models", chooser
        if self.no_cdcl and only == "cdcl":
            return "--no-cdcl", chooser
        if self.proof and (only in _L1_METHODS or not self.provers()):
            return "--proof", chooser
        if (wanted := self.wanted_proof) and not self.provers(wanted):
            by_name = f"a proof named *{self._proof_suffix}"
            asker = f"--proof-format {wanted}" if self.proof_format else by_name
            return asker, chooser or "--no-cdcl"
        if self.core and self.models:
            return "--core", "--models"
        if self.core and (only in _L1_METHODS or (only in ENGINES and not ENGINES[only].refutes)):
            return "--core", chooser
        if self.fill and self.curriculum in ("I", "II"):
            return "--fill", f"--curriculum {self.curriculum}"
        return None


FLAGS: dict[str, Flag] = {option.name: option.metadata["flag"] for option in fields(Options)}
CHOICES = {name: flag.choices for name, flag in FLAGS.items() if flag.choices}


def spelt(name: str) -> str:
    """An option's name as a flag."""
    return "--" + name.replace("_", "-")
