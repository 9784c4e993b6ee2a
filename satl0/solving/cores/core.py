"""Why is it impossible? A minimal core for an UNSAT that is already in the run's books.

The members are the assumptions if there are any, and else the constraints. Each smaller core is
entered in the books at once, so a run that is stopped still has the smallest so far. Only the final
core is checked. `--method` and `--no-cdcl` choose who finds the UNSAT, and don't apply here.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

import numpy as np

from satl0.base.arrays import Array
from satl0.base.status import Status, Stop
from satl0.checker.verify import Verdict, verify
from satl0.engines.table import engines_for
from satl0.formula.blocks import Kind
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Evidence, Finding
from satl0.schedule.race import race
from satl0.schedule.task import Task
from satl0.solving.answer import Answer
from satl0.solving.cores.members import Members
from satl0.solving.cores.shrinking import Shrinking
from satl0.solving.request import Request


def with_whole_core(request: Request, answer: Answer) -> Answer:
    """An UNSAT answer with the core that takes no search: everything."""
    formula, source = request.formula, request.source
    end = formula.span(Kind.CLAUSE).stop
    assumed = formula.constraints - source.constraints
    numbers = np.arange(end - assumed, end) if assumed else np.arange(formula.constraints)
    members = Members(formula, numbers, of_assumptions=assumed > 0)
    return replace(answer, core_members=members, core_checked_by=answer.checked_by)


def smaller_cores(
    request: Request, whole: Answer, evidence: Evidence
) -> Generator[Answer, None, None]:
    """The answer of `with_whole_core` with ever smaller cores, and at last with a minimal one."""
    assert whole.core_members is not None
    formula, best = request.formula, whole
    optional = np.zeros(formula.constraints, bool)
    optional[whole.core_members.numbers] = True
    kept = np.arange(formula.constraints)

    request.progress("shrinking the core", 0, None)
    task = replace(request.task, wants_drat=False)
    shrinking = Shrinking(task, optional)
    certificate = evidence if isinstance(evidence, Certificate) else None
    with request.stopwatch.timing("solve"), closing(shrinking.sets(certificate)) as sets:
        for number, smaller in enumerate(sets):
            if len(smaller) < len(kept):
                kept = smaller
                members = replace(whole.core_members, numbers=kept[optional[kept]])
                checked_by = whole.checked_by if certificate and number == 0 else ()
                yield (best := replace(whole, core_members=members, core_checked_by=checked_by))
    yield (best := replace(best, core_is_minimal=True))
    if best.core_checked_by or request.options.no_confirm or len(kept) == formula.constraints:
        return

    request.progress("confirming the core", 0, None)
    with request.stopwatch.timing("check"):
        verdict = _confirm(task, kept, shrinking.needed_engines, request.stopwatch.searching)
    if verdict.status == Status.UNSAT:
        stopped = verdict.stopped or best.stopped
        reason = f"the core is {verdict.reason}" if verdict.reason else best.reason
        yield replace(best, core_checked_by=verdict.checked_by, reason=reason, stopped=stopped)
    else:
        yield replace(whole, reason="a smaller core failed its check", stopped=Stop.FAILED_CHECK)


def _confirm(task: Task, kept: Array, needs_engines: bool, search_seconds: float) -> Verdict:
    """Check the core as any UNSAT is checked.

    If shrinking needed the engines, a second CDCL solver might never finish. The engines then race
    on the core first, since they may give a certificate.
    """
    core = task.formula.select(np.isin(np.arange(task.formula.constraints), kept))
    finding = Finding(Status.UNSAT, "the search for a core", exhaustive=True)
    if needs_engines:
        task = replace(task, formula=core)
        finding = race(task, engines_for())
    return verify(core, finding, task.deadline, search_seconds=search_seconds)
