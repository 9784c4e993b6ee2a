"""Conflict-driven clause learning: CaDiCaL through PySAT, in a child process."""

from collections.abc import Generator
from contextlib import ExitStack

import numpy as np

from satl0.base.child import Child, ChildFailed
from satl0.base.errors import OutOfTime
from satl0.checker.evidence import Drat, Finding, found_model, gave_up, refuted
from satl0.engines import cdcl_worker
from satl0.engines.drat import ProofPipe
from satl0.engines.task import WAITING, Search, Task
from satl0.formula.formula import Formula
from satl0.reduction.cnf import to_cnf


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


def each_model(task: Task) -> Generator[Finding, None, None]:
    """All models that differ on the variables in use, from one solver, and then UNSAT."""
    cnf = to_cnf(task.formula)
    # A bound that can't be passed leaves no clause, but its variables still tell models apart.
    dropped = task.formula.used[~np.isin(task.formula.used, cnf.used)]
    cnf = cnf.with_clauses([variable, -variable] for variable in dropped.tolist())
    clauses, variables = cnf.dense.clauses.packed(), len(task.formula.used)
    try:
        with Child(cdcl_worker.each_model, clauses, variables) as child:
            while (result := child.poll(task.deadline.remaining)) is not False:
                if result is None or task.deadline.passed:
                    raise OutOfTime
                yield _model(result, cnf, task.formula)
        yield refuted(None)
    except ChildFailed as failure:
        yield _failed(failure)


def _model(dense_true: list[int], cnf: Formula, formula: Formula) -> Finding:
    true = cnf.used[np.array(dense_true, int) - 1]
    return found_model(true[true <= formula.variables])


def _failed(failure: ChildFailed) -> Finding:
    return gave_up(f"the CDCL process {failure}", failure.stopped)
