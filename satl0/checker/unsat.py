"""Confirm an UNSAT that comes without a certificate."""

from satl0.checker import second_opinion
from satl0.formula.formula import Formula
from satl0.process.child import Child
from satl0.process.deadline import Deadline

CONFIRMER = f"pysat:{second_opinion.SOLVER}"


def also_unsatisfiable(formula: Formula, deadline: Deadline) -> bool | None:
    """What a second solver finds, on the checker's own encoding. None if it doesn't finish."""
    dense = formula.dense
    rows = (dense.clauses.packed(), dense.exactly_one.packed())
    with Child(second_opinion.satisfiable, *rows, dense.variables) as child:
        satisfiable = child.poll(deadline.remaining)
    return None if satisfiable is None else not satisfiable
