"""Make a model follow the phases as far as it can, whoever found it.

A solver that follows the phases in every decision gives a model that no other improves on: none
keeps all the phases that it keeps, and one more. With all phases false, that is a minimal model.
PySAT promises such decisions under some names, and scripts rely on the models.
"""

from collections.abc import Callable

from satl0.formula.growing import Row
from satl0.incremental.call_result import CallResult
from satl0.runtime.deadline import Deadline


def closest_to_phases(
    outcome: CallResult,
    assumptions: Row,
    phases: Row,
    *,
    search: Callable[[Row], CallResult],
    propagate: Callable[[Row], tuple[bool, Row]],
    is_settled: Callable[[CallResult], bool],
    deadline: Deadline,
) -> CallResult:
    """Ask for each missed phase in turn, together with all that are kept so far.

    The kept ones only grow, so a phase that fails once fails for good. If a search is cut short,
    its outcome is the result: a model that may miss a phase needlessly must not be given out.
    """
    kept: Row | None = None
    for phase in phases:
        model = outcome.literals
        if model[abs(phase) - 1] == phase:
            continue
        deadline.check()
        if kept is None:
            kept = assumptions + [each for each in phases if model[abs(each) - 1] == each]
            forced = set(propagate(kept)[1])
        if -phase in forced or not propagate([phase])[0]:  # most fail here, without a search
            continue
        better = search([phase, *kept])
        if better.status is None or (better.status and is_settled(better)):
            return better
        if better.status:
            outcome, kept = better, None
    return outcome
