"""Conflict-driven clause learning: CaDiCaL through PySAT, in a child process."""

from collections.abc import Generator

import numpy as np

from satl0.answer import Status
from satl0.engines import cdcl_worker
from satl0.engines.finding import Finding, Search, Task, gave_up
from satl0.errors import OutOfTime
from satl0.formula.formula import Formula
from satl0.process.child import Child, ChildFailed
from satl0.reduction.cnf import to_cnf


def cdcl(task: Task) -> Search:
    cnf = to_cnf(task.formula)
    names = cnf.used.tolist() if task.wants_proof else None
    try:
        with Child(cdcl_worker.search, cnf.dense.clauses.packed(), names) as child:
            while (result := child.poll()) is None:
                yield True
    except ChildFailed as failure:
        return gave_up(f"the CDCL process {failure}")
    if isinstance(result, bytes):
        return Finding(Status.UNSAT, "cdcl", drat=result or None)
    return _model(result, cnf, task.formula)


def each_model(task: Task) -> Generator[Finding, None, None]:
    """All models that differ on the variables in use, from one solver, and then UNSAT."""
    cnf = to_cnf(task.formula)
    clauses, variables = cnf.dense.clauses.packed(), len(task.formula.used)
    try:
        with Child(cdcl_worker.each_model, clauses, variables) as child:
            while (result := child.poll(task.deadline.remaining)) is not False:
                if result is None or task.deadline.passed:
                    raise OutOfTime
                yield _model(result, cnf, task.formula)
        yield Finding(Status.UNSAT, "cdcl")
    except ChildFailed as failure:
        yield gave_up(f"the CDCL process {failure}")


def _model(dense_true: list[int], cnf: Formula, formula: Formula) -> Finding:
    true = cnf.used[np.array(dense_true, int) - 1]
    return Finding(Status.SAT, "cdcl", true[true <= formula.variables])
