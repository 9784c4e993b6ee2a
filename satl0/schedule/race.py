"""The one race: engines, and perhaps a rival, take turns until one has an answer.

CDCL starts first. If the formula may have cardinality encodings, their bounds are worked out beside
it before the other engines start (tasks.py). The race itself adds three rules:

- When an engine gives up and leaves lemmas, these are checked, and the others start again on the
  formula with them.
- When an exhaustive engine other than CDCL refutes, each engine that writes certificates gets a
  short try. One that succeeds is named as the finder.
- A finding on the decoded bounds is carried back to the clauses (lifting.py). If that fails, the
  race starts again on the clauses alone.
"""

from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any, TypeVar, overload

from satl0.base.errors import OutOfTime
from satl0.base.status import Status, Stop
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding, gave_up
from satl0.runtime.loading import load
from satl0.runtime.turns import Turns
from satl0.schedule import policy
from satl0.schedule.engine import Engine
from satl0.schedule.task import Task
from satl0.schedule.tasks import Tasks
from satl0.schedule.turn_order import endings

T = TypeVar("T")


@overload
def race(task: Task, engines: Sequence[Engine]) -> Finding: ...
@overload
def race(task: Task, engines: Sequence[Engine], rival: Turns[T]) -> Finding | T: ...
def race(task: Task, engines: Sequence[Engine], rival: Turns[Any] | None = None) -> Any:
    """The first SAT or UNSAT; or the rival's own result, if it ends first.

    The rival is a search of the caller's, who may go on with it afterwards, and must close it.
    """
    try:
        return _race(Tasks(task), engines, rival)
    except _Misled:
        return _race(Tasks(task, has_looked=True), engines, rival)


class _Misled(Exception):
    """What was found with bounds in place of encodings doesn't hold for the formula itself."""


def _race(tasks: Tasks, engines: Sequence[Engine], rival: Turns[Any] | None) -> Any:
    """When an engine gives up and leaves lemmas, the others start again with those."""
    failures: list[Finding] = []
    givers: dict[str, Finding] = {}  # the failures that left lemmas; one from each engine at most
    entrants = engines
    while True:
        with closing(endings(tasks, entrants, rival)) as ended:
            for engine, result in ended:
                if engine is None:
                    return result
                task = tasks.for_engine(engine)
                if result.status != Status.UNKNOWN:
                    ended.close()  # the losers must not go on beside the try for a certificate
                    finding = _proved(credited(result, engine), engine, task, engines)
                    finding = _resting_on(list(givers.values()), finding)
                    needs_lemmas = bool(givers) and result.status == Status.UNSAT
                    return (
                        _lifted(finding, tasks) if engine.takes_bounds or needs_lemmas else finding
                    )
                failures.append(result)
                others = [other for other in engines if other is not engine]
                if others and result.stopped != Stop.GAVE_UP:
                    task.warn(f"{result.reason}; the other engines go on")
                if others and engine.name not in givers and _has_lemmas(result, engine, task):
                    givers[engine.name] = result
                    tasks, entrants = tasks.with_lemmas(result.lemmas.blocks), others
                    break
            else:
                return _all_failed(failures)


def _lifted(finding: Finding, tasks: Tasks) -> Finding:
    if tasks.decoding is None:
        return finding
    lifted = load("satl0.schedule.lifting:lifted")(finding, tasks.decoding, tasks.written.deadline)
    if lifted is None:
        raise _Misled
    return lifted


def credited(finding: Finding, engine: Engine) -> Finding:
    """Set the finder's name and `exhaustive` from the table, so that no engine can claim either."""
    if finding.status == Status.UNKNOWN:
        return finding
    return finding._replace(found_by=engine.name, exhaustive=engine.exhaustive)


def _has_lemmas(failure: Finding, engine: Engine, task: Task) -> bool:
    """They are checked at once, since an UNSAT that rests on them may come with no certificate."""
    if (lemmas := failure.lemmas) is None:
        return False
    lemma_error = load("satl0.checker.certificate:lemma_error")
    if error := lemma_error(task.formula, lemmas.steps, lemmas.blocks):
        task.warn(f"{engine.name}'s lemmas were rejected: {error}")
    return not error


def _proved(finding: Finding, finder: Engine, task: Task, engines: Sequence[Engine]) -> Finding:
    """Try for a certificate, since a second solver may never confirm what `search` has refuted."""
    if finding.status != Status.UNSAT or finding.evidence is not None or finder.general:
        return finding
    provers = [each.cut_short(policy.START) for each in engines if each.proof == "certificate"]
    with suppress(OutOfTime):  # the answer is worth more than its proof
        if (proved := race(task, provers)).status != Status.UNKNOWN:
            return proved
    return finding


def _resting_on(givers: Sequence[Finding], finding: Finding) -> Finding:
    """The finding, with the steps that derive the lemmas that it was given."""
    evidence = finding.evidence
    if isinstance(evidence, Certificate):
        steps = [step for giver in givers if giver.lemmas for step in giver.lemmas.steps]
        evidence = Certificate([*steps, *evidence.steps])
    seen = tuple(line for each in (*givers, finding) for line in each.seen)
    return finding._replace(evidence=evidence, seen=seen)


def _all_failed(failures: Sequence[Finding]) -> Finding:
    """A crash says more about the run than that the other engines had no luck."""
    accidents = (f.stopped for f in failures if f.stopped and f.stopped != Stop.GAVE_UP)
    return gave_up(
        "; ".join(dict.fromkeys(f.reason for f in failures if f.reason)),
        next(accidents, Stop.GAVE_UP),
    )
