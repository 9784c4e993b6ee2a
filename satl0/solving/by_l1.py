"""l1 on the paper's system (20): over a student's columns, or plain, as the control."""

from scipy import sparse

from satl0.base.arrays import Sparse
from satl0.proof.finding import Finding, found_model, gave_up
from satl0.reduction.system import System
from satl0.runtime.deadline import Deadline
from satl0.sparse.l1 import L1Solver
from satl0.student.solvers import solve_with_knowledge


def by_l1(
    system: System, X: Sparse | None, name: str, l1: str | L1Solver, deadline: Deadline
) -> Finding:
    """Solve the paper's problem (3), min ||w||_1 subject to A X w = 1, and decode x = X w.

    With no X, it is the identity. All solutions x >= 0 then have the same norm, so l1 has no reason
    to prefer a Boolean one.
    """
    knowledge = sparse.eye_array(system.A.shape[1], format="csc") if X is None else X
    w = solve_with_knowledge(system.A, knowledge, system.b[:, None], l1, True, deadline)
    true_variables = system.decode(knowledge @ w[:, 0])
    if true_variables is None:
        which = "plain l1" if X is None else "l1 over the student's columns"
        if l1 == "lstsq":
            which = which.replace("l1", "least squares")
        return gave_up(f"{which} gave no Boolean solution")
    return found_model(true_variables, by=name)
