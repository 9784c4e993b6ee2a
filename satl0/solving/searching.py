"""The step that needs no knowledge: take the user's witness, or race the engines."""

from collections.abc import Iterable

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.base.status import Status
from satl0.checker.verify import verify
from satl0.engines.table import ENGINES
from satl0.formula.formula import Formula
from satl0.formula.rows import as_literals
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding, found_model
from satl0.schedule.race import race
from satl0.solving.answer import Answer
from satl0.solving.options import Options
from satl0.solving.request import Request


def first_finding(request: Request, phase: str) -> Finding:
    """The engines' time counts under `phase`."""
    if (witness := request.options.witness) is not None:
        true, source = checked_witness(request.formula, witness)
        return found_model(true, by=source)
    request.progress("searching", 0, None)
    with request.stopwatch.timing(phase):
        return race(request.task, request.engines)


def checked_witness(formula: Formula, witness: Iterable[int] | Answer) -> tuple[Array, str]:
    """The true variables of the user's witness, and whoever knew them first."""
    from satl0.checker.model import model_error

    if not isinstance(witness, Answer):
        literals, source = as_literals(witness, "witness"), "file"
    elif witness.model is None:
        raise InputError(f"the teacher needs a model, but this answer is {witness.status}")
    else:
        literals, source = witness.model, witness.witness_from or witness.found_by or "file"
    if error := model_error(formula, literals):
        raise InputError(f"the witness is no model of this formula: {error}")
    # Another solver's model may also set the variables of an encoding, which mean nothing here.
    return np.array([v for v in literals if 0 < v <= formula.variables], int), source


def unconfirmed(request: Request, finding: Finding) -> Answer | None:
    """What an UNSAT is worth while it waits for a second solver. None for other findings."""
    if finding.status != Status.UNSAT or isinstance(finding.evidence, Certificate):
        return None
    return Answer(**verify(request.formula, finding, request.deadline, confirm=False)._asdict())


def missing_engines(options: Options) -> list[str]:
    """A line for each engine that a race would have to do without."""
    if options.witness is not None or options.method in ENGINES:
        return []
    return [engine.missing for engine in ENGINES.values() if engine.missing]
