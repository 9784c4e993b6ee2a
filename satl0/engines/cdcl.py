"""Conflict-driven clause learning: CaDiCaL through PySAT, in a child process."""

from contextlib import ExitStack

import numpy as np

from satl0.base.arrays import Array
from satl0.base.child import Child, ChildFailed
from satl0.checker.evidence import Drat, Finding, Lister, found_model, gave_up, refuted
from satl0.engines import cdcl_worker
from satl0.engines.drat import ProofPipe
from satl0.engines.task import WAITING, Search, Task
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.cnf import to_cnf

_MOMENT = 0.002  # seconds that a lister waits for its child, before others get a turn


def cdcl(task: Task) -> Search:
    cnf = to_cnf(task.formula)
    if not cnf.clauses.widths.all():  # loading refutes it, and CaDiCaL then writes no proof
        return refuted(Drat(lambda: iter([b"0\n"])))
    try:
        with ExitStack() as stack:
            pipe = stack.enter_context(ProofPipe(cnf.used)) if task.wants_drat else None
            descriptor = pipe.descriptor if pipe else None
            clauses = cnf.dense.clauses.packed()
            child = Child(cdcl_worker.search, clauses, descriptor, shared_descriptor=descriptor)
            stack.enter_context(child)
            while (result := child.poll()) is None:
                yield WAITING
    except ChildFailed as failure:
        return _failed(failure)
    if result is False:
        return refuted(Drat(pipe.text) if pipe else None)
    return _model(result, cnf, task.formula)


def each_model(task: Task, distinct_on: Array) -> Lister:
    """All models that differ on these variables, each of which is in use, from one solver."""
    cnf = to_cnf(task.formula)
    # A bound that can't be passed leaves no clause, but its variables still tell models apart.
    dropped = task.formula.used[~np.isin(task.formula.used, cnf.used)]
    cnf = cnf.with_clauses([variable, -variable] for variable in dropped.tolist())
    places = np.searchsorted(cnf.used, distinct_on).tolist()
    sizes = len(task.formula.used), len(cnf.used)
    try:
        with Child(cdcl_worker.each_batch, cnf.dense.clauses.packed(), places, *sizes) as child:
            while (batch := child.poll(_MOMENT)) is not False:
                yield None if batch is None else _true_variables(batch, task.formula.used)
    except ChildFailed as failure:
        return _failed(failure)
    return refuted(None)


def _true_variables(batch: tuple[int, bytes], used: Array) -> Rows:
    models, literals = batch
    is_true = np.frombuffer(literals, np.int32).reshape(models, len(used)) > 0
    return Rows.from_widths(used[is_true.nonzero()[1]], is_true.sum(axis=1))


def _model(dense_true: list[int], cnf: Formula, formula: Formula) -> Finding:
    true = cnf.used[np.array(dense_true, int) - 1]
    return found_model(true[true <= formula.variables])


def _failed(failure: ChildFailed) -> Finding:
    return gave_up(f"the CDCL process {failure}", failure.stopped)
