"""Run one of PySAT's solvers on a file, and print JSON as `satl0 solve --json` does.

The peer gets satl0's reader, so both sides pay the same for start-up and reading.

Arguments: SOLVER FILE MODE
"""

import json
import os
import sys
from time import perf_counter

import numpy as np
from pysat.solvers import Solver

from satl0.formats.read import read
from satl0.reduction.cnf import to_cnf
from satl0.solving.answer import Status, literals


def run_peer(name: str, path: str, mode: str) -> None:
    formula = read(path, mode or None, relaxed=True)  # the harness has already judged the file
    started = perf_counter()
    cnf, solver = to_cnf(formula), Solver(name=name)
    solver.append_formula(cnf.dense.clauses)
    # Some solvers crash on a formula with no clauses.
    satisfiable = not cnf.clauses or solver.solve()
    seconds, model = perf_counter() - started, None
    if satisfiable:
        values = np.array(solver.get_model() if cnf.clauses else [], int)
        true = cnf.used[values[(values > 0) & (values <= len(cnf.used))] - 1]
        model = literals(tuple(true[true <= formula.variables].tolist()), formula.variables)
    status = Status.SAT if satisfiable else Status.UNSAT
    answer = {"status": status, "model": model, "found_by": name, "seconds": {"solve": seconds}}
    print(json.dumps(answer), flush=True)
    os._exit(0)  # as satl0 does, so that neither side is timed on freeing memory


if __name__ == "__main__":
    run_peer(*sys.argv[1:])
