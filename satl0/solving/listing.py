"""More models than one: block each that is found, and search again."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import count

import numpy as np

from satl0.base.errors import OutOfTime
from satl0.base.status import REASONS, Stop
from satl0.checker.evidence import Finding
from satl0.engines.cdcl import each_model
from satl0.engines.plan import choose_engines, is_linear, linear_size
from satl0.engines.race import race
from satl0.engines.task import Task
from satl0.formula.formula import Formula
from satl0.solving.answer import Answer, Status
from satl0.solving.run import Run

_EASY_FOR_CDCL = 500  # variables in exactly-one constraints
_LEAST_SECONDS_TO_LOOK_FURTHER = 2.0
_MOST_LITERALS = 2 * 10**8
_OVERHEAD_IN_LITERALS = 20  # of each model
_SECONDS_TO_PRINT_A_LITERAL = 3e-7
_NO_ROOM = REASONS | {
    Stop.MEMORY_LIMIT: "a longer list would not fit in memory; narrow it down with --assume"
}


def list_models(run: Run) -> None:
    """Add to `run.models`, starting from `run.best`. The list is complete once no further model
    exists, which after the number asked for gets a bounded look."""
    wanted = np.inf if run.options.models == "all" else int(run.options.models or 1)
    blocking: list[list[int]] = []
    try:
        with closing(_answers(run, blocking, wanted)) as answers:
            for answer in answers:
                if answer.true_variables is None:
                    complete = answer.status == Status.UNSAT
                    run.amend(complete=complete, reason=answer.reason, stopped=answer.stopped)
                    return
                for model in _with_unused(answer.true_variables, run.formula):
                    if len(run.models) == wanted:
                        return
                    if stopped := _no_room(run):
                        run.amend(reason=_NO_ROOM[stopped], stopped=stopped)
                        return
                    run.models.append((model, str(answer.found_by)))
                true = np.isin(run.formula.used, answer.true_variables)
                blocking.append(np.where(true, -run.formula.used, run.formula.used).tolist())
    except OutOfTime:
        if len(run.models) < wanted:
            raise


def _no_room(run: Run) -> Stop | None:
    """The list must fit in memory, and be printed within the time limit."""
    literals = len(run.models) * (run.formula.variables + _OVERHEAD_IN_LITERALS)
    if literals > _MOST_LITERALS:
        return Stop.MEMORY_LIMIT
    if literals and run.deadline.remaining <= literals * _SECONDS_TO_PRINT_A_LITERAL:
        return Stop.TIME_LIMIT
    return None


def _answers(run: Run, blocking: list[list[int]], wanted: float) -> Generator[Answer, None, None]:
    """Checked answers, each for the formula with the clauses that are then in `blocking`."""
    yield run.best
    options, task = run.options, run.task
    hard = is_linear(task) and linear_size(task)[1] > _EASY_FOR_CDCL
    incremental = options.method == "cdcl" or not (options.method or options.no_cdcl or hard)

    def next_task() -> Task:
        patience = max(_LEAST_SECONDS_TO_LOOK_FURTHER, run.seconds["solve"])
        deadline = run.deadline.within(patience) if len(run.models) >= wanted else run.deadline
        formula, seed = run.formula.with_clauses(blocking), options.seed + len(blocking)
        return Task(formula, seed, deadline, warn=run.warn)

    def checked(finding: Finding) -> Answer:
        exhausted = finding.status == Status.UNSAT
        return run.checked(finding, formula=next_task().formula if exhausted else None)

    if incremental:
        with closing(each_model(next_task())) as findings:
            while len(run.models) < wanted:
                with run.timing("solve"):
                    finding = next(findings)
                yield checked(finding)
    while True:
        task = next_task()
        with run.timing("solve"):
            finding = race(choose_engines(task, options.method, not options.no_cdcl), task)
        yield checked(finding)


def _with_unused(true: tuple[int, ...], formula: Formula) -> Iterator[tuple[int, ...]]:
    """The model under each choice of the declared variables that occur nowhere."""
    # No list could ever count through more than 64 of them.
    first = np.arange(1, min(formula.variables, len(formula.used) + 64) + 1)
    unused = np.setdiff1d(first, formula.used).tolist()
    for choice in count():
        if choice >> len(unused):
            return
        flipped = {variable for bit, variable in enumerate(unused) if choice >> bit & 1}
        yield tuple(sorted(flipped.symmetric_difference(true)))
