"""Race satl0's engines against the CDCL search of a hard call."""

import warnings
from inspect import GEN_CLOSED, getgeneratorstate
from itertools import compress

from satl0.base.status import Status
from satl0.checker.usage import traced
from satl0.checker.verify import Verdict, verify
from satl0.engines.table import engines_for
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.growing import Row
from satl0.incremental.call_result import CallResult
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding
from satl0.runtime.deadline import Deadline
from satl0.runtime.turns import Turns, finish
from satl0.schedule.race import race
from satl0.schedule.task import Task
from satl0.solving.answer import literals


def race_engines(
    formula: Formula,
    assumptions: Row,
    search: Turns[bool | None],
    deadline: Deadline,
    *,
    seed: int,
    cores: int,
) -> CallResult | bool | None:
    """An engine's checked result, or else what the search returns."""
    try:
        assumed = formula.assuming(assumptions)
        finding = race(
            Task(assumed, seed, deadline, cores=cores), engines_for(without="cdcl"), search
        )
    except MemoryError:  # CDCL goes on alone, unless the error was its own
        if getgeneratorstate(search) == GEN_CLOSED:
            raise
        return finish(search, deadline)
    if not isinstance(finding, Finding):
        return finding
    verdict, core = _verdict_and_core(assumed, assumptions, finding, deadline)
    if verdict.status == Status.UNKNOWN:
        warnings.warn(f"{verdict.reason}; CDCL goes on", RuntimeWarning, stacklevel=1)
        return finish(search, deadline)
    finder = str(verdict.found_by)
    if verdict.true_variables is not None:
        model = literals(verdict.true_variables, formula.variables)
        return CallResult(True, model, finder, story=finding.seen)
    core = list(dict.fromkeys(core))
    return CallResult(
        False, core, finder, verdict.checked_by, finding.seen, argument=finding.argument
    )


def _verdict_and_core(
    formula: Formula, assumptions: Row, finding: Finding, deadline: Deadline
) -> tuple[Verdict, Row]:
    """The assumptions are the formula's last clauses.

    A certificate is checked against just what it uses. That confirms both the UNSAT and its core.
    """
    if assumptions and isinstance(finding.evidence, Certificate):
        used, shorter = traced(formula, finding.evidence, deadline)
        verdict = verify(formula.select(used), finding._replace(evidence=shorter), deadline)
        if verdict.status == Status.UNSAT:
            is_used = used[formula.span(Kind.CLAUSE)][-len(assumptions) :]
            return verdict, list(compress(assumptions, is_used))
    return verify(formula, finding, deadline, confirm=False), assumptions
