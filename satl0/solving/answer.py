"""The result of a solve, with who found it and who checked it."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from satl0.base.errors import OutputError
from satl0.base.status import Status, Stop

if TYPE_CHECKING:
    from satl0.curriculum.marks import Mark
    from satl0.formula.names import Names
    from satl0.proof.argument import Argument
    from satl0.solving.cores.members import Constraint, Members
    from satl0.solving.taught import Level, RootProblem
    from satl0.student.tree import TreeStudent

PHASES = ("read", "witness", "solve", "check", "load", "total")
TrueVariables = tuple[int, ...]  # of a model, in order
Listed = tuple[TrueVariables, str]  # a model, and its finder
Batch = tuple[list[TrueVariables], str]  # models, and their finder


class Detail(str):
    """A line of a story that only a reader of the paper can follow. It is printed with -v."""


@dataclass(frozen=True)
class Answer:
    """A model is only ever present after PySAT has confirmed it.

    `witness_from` is set when the finder's knowledge came from a teacher. `reason` says why the
    status is UNKNOWN, or why the witness stands in for a student's model. `story` is for people.
    `stopped` is for programs: why the run ended before it had done all that was asked.
    When several models were asked for, `listed` has each one's true variables and finder, and
    `complete` says that there are no others, as confirmed by `complete_checked_by`, if by anyone.
    After teaching, `nodes` has a mark for each node of the tree, parents first, and `levels` sums
    them up by depth.
    When a `core` was asked for, `core_is_minimal` says that each of its members is needed, and
    `core_checked_by` who confirmed that it is unsatisfiable, if anyone did.
    After a refutation by counting, `argument` says which rows need more than which others allow.
    """

    status: Status
    variables: int = 0
    true_variables: tuple[int, ...] | None = field(default=None, repr=False)
    found_by: str | None = None
    witness_from: str | None = None
    checked_by: tuple[str, ...] = ()
    reason: str | None = None
    seconds: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PHASES, 0.0))
    levels: "tuple[Level, ...]" = field(default=(), repr=False)
    story: tuple[str, ...] = field(default=(), repr=False)
    proof: str | None = None  # the kind that was written: "drat" or "certificate"
    learning_seconds: float | None = None  # spent earlier, by a family's student
    listed: tuple[Listed, ...] | None = field(default=None, repr=False)
    complete: bool = False
    student: "TreeStudent | None" = field(default=None, repr=False)
    stopped: Stop | None = None
    nodes: "tuple[Mark, ...]" = field(default=(), repr=False)
    root_problem: "RootProblem | None" = field(default=None, repr=False)
    complete_checked_by: tuple[str, ...] = field(default=(), repr=False)
    names: "Names | None" = field(default=None, repr=False, compare=False)
    core_members: "Members | None" = field(default=None, repr=False, compare=False)
    core_is_minimal: bool = field(default=False, repr=False)
    core_checked_by: tuple[str, ...] = field(default=(), repr=False)
    argument: "Argument | None" = field(default=None, repr=False)

    def __bool__(self) -> bool:
        """Always true, as for any object, which is rarely what `if solve(...)` means."""
        if self.status != Status.SAT:
            message = f"an Answer is true even when it is {self.status}; test its `status` instead"
            warnings.warn(message, stacklevel=2)
        return True

    @cached_property
    def model(self) -> list[int] | None:
        """A literal for every declared variable, in order."""
        if self.true_variables is None:
            return None
        return literals(self.true_variables, self.variables)

    @cached_property
    def models(self) -> list[list[int]] | None:
        if self.listed is None:
            return None
        return [literals(true, self.variables) for true, _ in self.listed]

    @cached_property
    def core(self) -> "list[int] | list[Constraint] | None":
        """Assumptions that can't hold together, or constraints if nothing was assumed."""
        return None if self.core_members is None else self.core_members.spelt_out()

    @property
    def chosen(self) -> list[Hashable] | None:
        """The model's options by name, if the formula has names."""
        if self.names is None or self.true_variables is None:
            return None
        return self.names.chosen(self.true_variables)

    @cached_property
    def models_chosen(self) -> list[list[Hashable]] | None:
        if self.names is None or self.listed is None:
            return None
        return [self.names.chosen(true) for true, _ in self.listed]

    @property
    def models_found_by(self) -> list[str] | None:
        return None if self.listed is None else [finder for _, finder in self.listed]


class PartlyWritten(OutputError, OSError):
    """A solve or a colouring has its `answer`, but a proof or a student could not be written."""

    def __init__(self, message: str, answer: Any) -> None:
        super().__init__(message)
        self.answer = answer

    def __reduce__(self) -> tuple[type, tuple[str, Any]]:
        """So that it can come back from another process."""
        return type(self), (str(self), self.answer)


def literals(true_variables: tuple[int, ...], variables: int) -> list[int]:
    model = list(range(-1, -variables - 1, -1))
    for variable in true_variables:
        model[variable - 1] = variable
    return model
