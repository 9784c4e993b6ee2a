"""What an engine claims, and what it offers in support."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from satl0.base.status import Status, Stop

if TYPE_CHECKING:  # the table of engines needs this module, and must load no NumPy
    from satl0.base.arrays import Array
    from satl0.formula.blocks import Block
    from satl0.formula.rows import Rows
    from satl0.proof.argument import Argument
    from satl0.proof.certificate import Certificate
    from satl0.proof.steps import Step
    from satl0.runtime.turns import Turn


class Model(NamedTuple):
    """An assignment, as its true variables in the formula's own numbers."""

    true_variables: Array


class Drat(NamedTuple):
    """A proof for an outside checker. `text()` yields whole lines, many at a time."""

    text: Callable[[], Iterator[bytes]]


class Lemmas(NamedTuple):
    """Constraints that follow from the formula, with the steps of a certificate that show it."""

    blocks: tuple[Block, ...]
    steps: list[Step]


Evidence: TypeAlias = "Model | Certificate | Drat | None"


class Finding(NamedTuple):
    """An engine's claim. Nobody may act on it before `verify` has seen it.

    The race fills in `found_by`, and `exhaustive`: whether the finder tries everything.
    `seen` tells people what structure the engines saw, and `argument` why counting refutes. An
    engine that gives up may leave `lemmas` for the others.
    """

    status: Status
    found_by: str | None = None
    evidence: Evidence = None
    reason: str | None = None
    stopped: Stop | None = None
    exhaustive: bool = False
    seen: tuple[str, ...] = ()
    lemmas: Lemmas | None = None
    argument: Argument | None = None


# Work that also yields models, each a row of true variables. It returns UNSAT if there are no
# others. It is started with a task and the variables on which the models differ.
Lister: TypeAlias = "Generator[Rows | Turn, None, Finding]"


def found_model(true_variables: Array, by: str | None = None) -> Finding:
    return Finding(Status.SAT, by, Model(true_variables))


def refuted(evidence: Certificate | Drat | None) -> Finding:
    return Finding(Status.UNSAT, evidence=evidence)


def gave_up(reason: str, stopped: Stop = Stop.GAVE_UP) -> Finding:
    return Finding(Status.UNKNOWN, reason=reason, stopped=stopped)
