"""Confirm an UNSAT that comes without a certificate, by a solver unrelated to the CDCL engine.

That solver is Glucose. It looks at an interrupt or a budget only when it restarts, and on some
formulas minutes pass between restarts. So it runs in a child process, unless the formula is easy:
small, and decided by Minicard within a short budget. Where no child can be started, the UNSAT of
any other formula stays unconfirmed.
"""

from pysat.solvers import Solver

from satl0.base.errors import OutOfTime
from satl0.checker.unsat_worker import SOLVER, PackedFormula, is_satisfiable, load_formula
from satl0.formula.formula import Formula
from satl0.runtime.child import in_a_child
from satl0.runtime.deadline import Deadline
from satl0.runtime.turns import finish

_PROMPT_SOLVER = "minicard"  # it looks at its budget before every decision
CONFIRMER = f"pysat:{SOLVER}"

_MOST_EASY_LITERALS = 50_000  # loading more of them twice takes longer than a child takes to start
_CONFLICTS, _PROPAGATIONS = 2000, 1_000_000  # a search of about a tenth of a second


def also_unsatisfiable(formula: Formula, deadline: Deadline) -> bool | None:
    """What Glucose finds, on the checker's own encoding. None if it doesn't finish.

    This raises `ChildFailed` if it needs a child process and that fails.
    """
    dense = formula.dense
    blocks = [(b.kind.name, b.rows.packed(), b.parameters.tolist()) for b in dense.blocks]
    packed, has_model = (dense.variables, blocks), None
    try:
        # Glucose is built on the same search, so it won't take long where Minicard doesn't.
        if (
            formula.size <= _MOST_EASY_LITERALS
            and _try(_PROMPT_SOLVER, packed, deadline) is not None
        ):
            has_model = _try(SOLVER, packed, deadline)
        if has_model is None:
            deadline.check()
            has_model = finish(in_a_child(is_satisfiable, packed), deadline)
    except OutOfTime:
        return None
    return not has_model


def _try(name: str, formula: PackedFormula, deadline: Deadline) -> bool | None:
    """Whether there is a model. None if a short search wasn't enough."""
    with Solver(name=name) as solver:
        load_formula(solver, formula, deadline)
        solver.conf_budget(_CONFLICTS)
        solver.prop_budget(_PROPAGATIONS)
        return solver.solve_limited(expect_interrupt=True)  # which leaves Ctrl-C to Python
