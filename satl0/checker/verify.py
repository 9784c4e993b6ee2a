"""The one gate between an engine's claim and anything that relies on it.

A model must be accepted by PySAT, and a certificate by the rules. An UNSAT with no certificate is
rejected unless its engine is exhaustive. It then gets a second opinion from Glucose, which no
engine uses. If Glucose doesn't finish, the UNSAT stands as unconfirmed. If it disagrees, or any
other check fails, the answer is UNKNOWN. DRAT is for outside checkers, and is not read here.

Each check is loaded only when its kind of evidence arrives.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import ChildFailed
from satl0.base.status import Status, Stop
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Drat, Finding, Model
from satl0.runtime.deadline import Deadline
from satl0.runtime.loading import loading

if TYPE_CHECKING:
    from satl0.checker.model import LoadedFormula

# The second solver is older and slower than the engine. It gets these seconds, plus this multiple
# of the time that the search took.
_LEAST_SECONDS_TO_CONFIRM = 5.0
_TIMES_THE_SEARCH_TO_CONFIRM = 3
_LACKING = "{}'s model sets variables that the formula lacks"
_REJECTED = "PySAT rejected {}'s model"


class Verdict(NamedTuple):
    """What is left of a finding after its check. `checked_by` is empty if it is unconfirmed."""

    status: Status
    found_by: str | None = None
    true_variables: tuple[int, ...] | None = None
    checked_by: tuple[str, ...] = ()
    reason: str | None = None
    stopped: Stop | None = None


def verify(
    formula: Formula,
    finding: Finding,
    deadline: Deadline,
    *,
    search_seconds: float = 0.0,
    confirm: bool = True,
) -> Verdict:
    """Judge a finding against the formula. Without `confirm`, no second opinion is asked for."""
    finder = str(finding.found_by)
    match finding.status, finding.evidence:
        case Status.UNKNOWN, _:
            stopped = finding.stopped or Stop.GAVE_UP
            return Verdict(Status.UNKNOWN, reason=finding.reason, stopped=stopped)
        case Status.SAT, Model() as model:
            return _by_model(formula, model, finder, deadline)
        case Status.UNSAT, Certificate() as certificate:
            with loading():
                from satl0.checker.certificate import certificate_error
            if error := certificate_error(formula, certificate, deadline):
                return _rejected(f"{finder}'s certificate was rejected: {error}")
            return Verdict(Status.UNSAT, finder, checked_by=("certificate",))
        case Status.UNSAT, Drat() | None if finding.exhaustive:
            if not confirm:
                return Verdict(Status.UNSAT, finder, reason="unconfirmed, as --no-confirm asks")
            return _by_second_solver(formula, finder, deadline, search_seconds)
    return _rejected(f"{finder} said {finding.status} with no evidence for it")


def verify_each(
    loaded: "LoadedFormula", models: Rows, finder: str
) -> tuple[list[tuple[int, ...]], Verdict | None]:
    """The true variables of each model, up to the first that fails; and then the verdict on it."""
    if _lacks(loaded.formula, models.literals):
        return [], _rejected(_LACKING.format(finder))
    accepted: list[tuple[int, ...]] = []
    for true, is_model in zip(models, loaded.confirms_each(models), strict=True):
        if not is_model:
            return accepted, _rejected(_REJECTED.format(finder))
        accepted.append(tuple(sorted(set(true))))
    return accepted, None


def _lacks(formula: Formula, true: Array) -> bool:
    if not len(true):
        return False
    return true.dtype.kind not in "iu" or true.min() < 1 or true.max() > formula.variables


def _by_model(formula: Formula, model: Model, finder: str, deadline: Deadline) -> Verdict:
    with loading():
        from satl0.checker.model import CHECKER, confirms

    true = np.sort(model.true_variables)
    if _lacks(formula, true):
        return _rejected(_LACKING.format(finder))
    if not confirms(formula, true, deadline):
        return _rejected(_REJECTED.format(finder))
    return Verdict(Status.SAT, finder, tuple(dict.fromkeys(true.tolist())), (CHECKER,))


def _by_second_solver(
    formula: Formula, finder: str, deadline: Deadline, search_seconds: float
) -> Verdict:
    patience = _LEAST_SECONDS_TO_CONFIRM + _TIMES_THE_SEARCH_TO_CONFIRM * search_seconds
    with loading():
        from satl0.checker.unsat import CONFIRMER, also_unsatisfiable

    try:
        agrees = also_unsatisfiable(formula, deadline.within(patience))
    except ChildFailed as failure:
        reason = f"unconfirmed: {CONFIRMER} {failure}"
        return Verdict(Status.UNSAT, finder, reason=reason, stopped=failure.stopped)
    if agrees is None:
        reason = f"unconfirmed: {CONFIRMER} did not finish"
        stopped = Stop.TIME_LIMIT if deadline.passed else Stop.GAVE_UP
        return Verdict(Status.UNSAT, finder, reason=reason, stopped=stopped)
    if not agrees:
        return _rejected(f"{finder} said UNSAT, but {CONFIRMER} disagrees")
    return Verdict(Status.UNSAT, finder, checked_by=(CONFIRMER,))


def _rejected(reason: str) -> Verdict:
    return Verdict(Status.UNKNOWN, reason=reason, stopped=Stop.FAILED_CHECK)
