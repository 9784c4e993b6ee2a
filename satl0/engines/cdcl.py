"""Conflict-driven clause learning: CaDiCaL through PySAT, in a child process."""

import numpy as np

from satl0.answer import Status
from satl0.engines import cdcl_worker
from satl0.engines.finding import Finding, Search, Task, gave_up
from satl0.process.child import Child, ChildFailed
from satl0.reduction.cnf import to_cnf


def cdcl(task: Task) -> Search:
    cnf = to_cnf(task.formula)
    try:
        with Child(cdcl_worker.search, cnf.dense.clauses.packed()) as child:
            while (result := child.poll()) is None:
                yield True
    except ChildFailed as failure:
        return gave_up(f"the CDCL process {failure}")
    satisfiable, true = result
    if not satisfiable:
        return Finding(Status.UNSAT, "cdcl")
    true = cnf.used[np.array(true, int) - 1]
    return Finding(Status.SAT, "cdcl", true[true <= task.formula.variables])
