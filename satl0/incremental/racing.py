"""Race satl0's engines on the formula and the assumptions of a hard call."""

import warnings

from satl0.base.errors import OutOfTime
from satl0.base.status import Status, Stop
from satl0.checker.usage import used_literals
from satl0.checker.verify import verify
from satl0.formula.formula import Formula
from satl0.formula.growing import Row
from satl0.incremental.outcome import Outcome
from satl0.incremental.pace import Pace, PacedDeadline
from satl0.proof.certificate import Certificate
from satl0.runtime.cores import available_cores
from satl0.schedule.policy import plan_for
from satl0.schedule.race import race
from satl0.schedule.task import Task
from satl0.solving.answer import literals


def race_engines(formula: Formula, assumptions: Row, pace: Pace, seed: int) -> Outcome | None:
    """A checked outcome, or None if the engines gave up or the call ended first."""
    assumed, cores = formula.assuming(assumptions), available_cores()
    has_own_core = pace.search.runs_by_itself and cores > 1
    deadline = PacedDeadline(pace.deadline.at, pace=pace, cdcl_has_own_core=has_own_core)
    task = Task(assumed, seed, deadline, cores=cores - has_own_core)
    try:
        deadline.check()
        finding = race(plan_for(task, with_cdcl=False), task)
        verdict = verify(assumed, finding, pace.deadline, confirm=False)
    except (OutOfTime, MemoryError):
        return None
    if verdict.status == Status.UNKNOWN:
        if verdict.stopped == Stop.FAILED_CHECK:
            warnings.warn(f"{verdict.reason}; CDCL goes on", RuntimeWarning, stacklevel=1)
        return None
    finder = str(verdict.found_by)
    if verdict.true_variables is not None:
        model = literals(verdict.true_variables, formula.variables)
        return Outcome(True, model, finder, story=finding.seen)
    core = assumptions
    if assumptions and isinstance(finding.evidence, Certificate):
        core = used_literals(assumed, finding.evidence, assumptions)
    return Outcome(False, list(dict.fromkeys(core)), finder, verdict.checked_by, finding.seen)
