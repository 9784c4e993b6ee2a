"""Confirm an UNSAT that comes without a certificate, by a solver unrelated to the CDCL engine."""

import threading

from pysat.solvers import Solver

from satl0.base.deadline import Deadline
from satl0.base.errors import OutOfTime
from satl0.checker.encode import fresh_variables, load
from satl0.checker.model import until
from satl0.formula.formula import Formula

_SOLVER = "glucose4"  # it can be interrupted, so it needs no process of its own
CONFIRMER = f"pysat:{_SOLVER}"


def also_unsatisfiable(formula: Formula, deadline: Deadline) -> bool | None:
    """What a second solver finds, on the checker's own encoding. None if it doesn't finish."""
    dense = formula.dense
    fresh = fresh_variables(dense.variables)
    with Solver(name=_SOLVER) as solver:
        try:
            for block in dense.blocks:
                rows = until(deadline, block.rows)
                load(solver, block.kind.name, rows, block.parameters.tolist(), fresh)
        except OutOfTime:
            return None
        satisfiable = _solve_until(solver, deadline)
    return None if satisfiable is None else not satisfiable


def _solve_until(solver: Solver, deadline: Deadline) -> bool | None:
    """The search has a thread of its own, so that this one can see the clock and Ctrl-C."""
    results: list[bool | None] = []
    done = threading.Event()

    def search() -> None:
        try:
            results.append(solver.solve_limited(expect_interrupt=True))
        finally:
            done.set()

    threading.Thread(target=search, daemon=True).start()
    try:
        done.wait(min(deadline.remaining, threading.TIMEOUT_MAX))
    finally:
        solver.interrupt()
        done.wait()  # the solver must outlive its search
    return results[0] if results else None
