"""Conflict-driven clause learning, by PySAT's CaDiCaL and Kissat.

Neither can be interrupted. So a long search runs in a child process, and one in this process goes
a few conflicts at a time, which only CaDiCaL can do.
"""

from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np

from satl0.base.arrays import Array
from satl0.base.status import Status, Stop
from satl0.cdcl import worker
from satl0.cdcl.adapter import CADICAL, KISSAT, CdclSolver
from satl0.cdcl.drat import ProofPipe
from satl0.cdcl.short_steps import avoid_long_steps, fitting_conflicts
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.finding import Drat, Finding, Lister, found_model, gave_up, refuted
from satl0.runtime.child import Child, ChildFailed, NoChild
from satl0.schedule.task import SLICE, WAITING, Search, Task

_TITLES = {CADICAL: "CaDiCaL", KISSAT: "Kissat"}
_MOMENT = 0.002  # seconds that a lister waits for its child, before others get a turn
_CONFLICTS_IN_A_SLICE = 500
_SLICES_IN_A_TRY = 4  # about as long as a child process takes to start
_MOST_LITERALS_TO_TRY = 200_000  # a slice then takes about a tenth of a second
_NEEDS_DRAT = "only CaDiCaL in a child process writes DRAT"
_NO_LUCK = Finding(Status.UNKNOWN, stopped=Stop.GAVE_UP)  # no reason: a longer search follows


def cdcl(task: Task) -> Search:
    """CaDiCaL, for as long as it takes."""
    cnf = task.cnf
    if not cnf.clauses.widths.all():  # loading refutes it, and CaDiCaL then writes no proof
        return refuted(Drat(lambda: iter([b"0\n"])))
    try:
        return (yield from _in_a_child(CADICAL, cnf, task, with_proof=task.wants_drat))
    except NoChild as refusal:
        task.warn(_going_on_here(refusal))
    return (yield from _in_this_process(cnf, task, repeat(_CONFLICTS_IN_A_SLICE)))


def kissat(task: Task) -> Search:
    """It writes no proof, so where DRAT is wanted only its models serve."""
    try:
        finding = yield from _in_a_child(KISSAT, task.cnf, task, with_proof=False)
    except NoChild as refusal:
        return gave_up(str(refusal))
    return gave_up(_NEEDS_DRAT) if task.wants_drat and finding.status == Status.UNSAT else finding


def short_try(task: Task) -> Search:
    """CaDiCaL for a few conflicts, which often answer before a child could have started."""
    if task.wants_drat or task.formula.size > _MOST_LITERALS_TO_TRY:
        return _NO_LUCK
    if (cnf := task.cnf).size > _MOST_LITERALS_TO_TRY:
        return _NO_LUCK
    return (yield from _in_this_process(cnf, task, [_CONFLICTS_IN_A_SLICE] * _SLICES_IN_A_TRY))


def _in_a_child(name: str, cnf: Formula, task: Task, with_proof: bool) -> Search:
    try:
        with ExitStack() as stack:
            pipe = stack.enter_context(ProofPipe(cnf.used)) if with_proof else None
            descriptor = pipe.descriptor if pipe else None
            arguments = name, cnf.dense.clauses.packed(), descriptor
            child = Child(worker.search, *arguments, shared_descriptor=descriptor)
            stack.enter_context(child)
            while (result := child.poll()) is None:
                yield WAITING
    except ChildFailed as failure:
        return _failed(failure)
    if result is False:
        return _by(name, refuted(Drat(pipe.text) if pipe else None))
    return _by(name, _model(result, cnf, task.formula))


def _in_this_process(cnf: Formula, task: Task, budgets: Iterable[int]) -> Search:
    with CdclSolver(CADICAL) as solver:
        for _ in solver.add_in_batches(cnf.dense.clauses):
            yield 0.0
        for conflicts in budgets:
            avoid_long_steps(solver, cnf.size, task.deadline.remaining)
            if is_satisfiable := solver.solve(conflicts=fitting_conflicts(conflicts, cnf.size)):
                true = [literal for literal in solver.model() if literal > 0]
                return _by(CADICAL, _model(true, cnf, task.formula))
            if is_satisfiable is False:
                return _by(CADICAL, refuted(None))
            yield SLICE
    return _NO_LUCK


def each_model(task: Task, distinct_on: Array) -> Lister:
    """All models that differ on these variables, each of which is in use, from one solver."""
    cnf = task.cnf
    # A bound that can't be passed leaves no clause, but its variables still tell models apart.
    dropped = task.formula.used[~np.isin(task.formula.used, cnf.used)]
    cnf = cnf.with_clauses([variable, -variable] for variable in dropped.tolist())
    places = np.searchsorted(cnf.used, distinct_on).tolist()
    sizes = len(task.formula.used), len(cnf.used)
    try:
        with closing(_batches(task, cnf.dense.clauses.packed(), places, *sizes)) as batches:
            while (batch := next(batches)) is not False:
                yield None if batch is None else _true_variables(batch, task.formula.used)
    except ChildFailed as failure:
        return _failed(failure)
    return refuted(None)


def _batches(task: Task, *arguments: Any) -> Generator[Any, None, None]:
    """What `each_batch` yields, and None after each moment without any."""
    try:
        with Child(worker.each_batch, *arguments) as child:
            while True:
                yield child.poll(_MOMENT)
    except NoChild as refusal:
        task.warn(_going_on_here(refusal))
    yield from worker.each_batch(*arguments, pauses=True)  # type: ignore[misc]


def _true_variables(batch: tuple[int, bytes], used: Array) -> Rows:
    models, literals = batch
    is_true = np.frombuffer(literals, np.int32).reshape(models, len(used)) > 0
    return Rows.from_widths(used[is_true.nonzero()[1]], is_true.sum(axis=1))


def _model(dense_true: list[int], cnf: Formula, formula: Formula) -> Finding:
    true = cnf.used[np.array(dense_true, int) - 1]
    return found_model(true[true <= formula.variables])


def _by(name: str, finding: Finding) -> Finding:
    return replace(finding, seen=(f"the CDCL solver that answered is {_TITLES[name]}",))


def _going_on_here(refusal: NoChild) -> str:
    return f"{refusal}; CaDiCaL goes on in this process, and may overrun a time limit"


def _failed(failure: ChildFailed) -> Finding:
    return gave_up(f"the CDCL process {failure}", failure.stopped)
