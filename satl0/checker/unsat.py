"""Confirm an UNSAT that comes without a certificate."""

from satl0.base.child import Child
from satl0.base.deadline import Deadline
from satl0.checker import second_opinion
from satl0.formula.formula import Formula

CONFIRMER = f"pysat:{second_opinion.SOLVER}"


def also_unsatisfiable(formula: Formula, deadline: Deadline) -> bool | None:
    """What a second solver finds, on the checker's own encoding. None if it doesn't finish."""
    dense = formula.dense
    with Child(second_opinion.satisfiable, dense.packed(), dense.variables) as child:
        satisfiable = child.poll(deadline.remaining)
    return None if satisfiable is None else not satisfiable
