"""Confirm an UNSAT that comes without a certificate, by a solver unrelated to the CDCL engine.

That solver is Glucose. It looks at an interrupt or a budget only when it restarts, and on some
formulas minutes pass between restarts. So it runs in a child process, unless the formula is easy.
"""

from itertools import count

from pysat.solvers import Solver

from satl0.base.errors import OutOfTime
from satl0.checker.unsat_worker import SOLVER, PackedFormula, is_satisfiable, load_formula
from satl0.formula.formula import Formula
from satl0.runtime.child import Child
from satl0.runtime.deadline import Deadline

_PROMPT_SOLVER = "minicard"  # it looks at its budget before every decision
CONFIRMER = f"pysat:{SOLVER}"
CONFIRMER_WITHOUT_A_CHILD = f"pysat:{_PROMPT_SOLVER}"

_MOST_EASY_LITERALS = 50_000  # loading more of them twice takes longer than a child takes to start
_CONFLICTS, _PROPAGATIONS = 2000, 1_000_000  # a slice of search, of about a tenth of a second
_MOMENT = 0.05  # seconds; on some systems Ctrl-C doesn't end a wait


def also_unsatisfiable(formula: Formula, deadline: Deadline) -> bool | None:
    """What Glucose finds, on the checker's own encoding. None if it doesn't finish.

    This raises `NoChild` or `ChildFailed` if it needs a child process and can't have one.
    """
    packed = _packed(formula)
    try:
        result = None
        if formula.size <= _MOST_EASY_LITERALS and _is_easy(packed, deadline):
            result = _in_this_process(SOLVER, packed, deadline, slices=1)
        if result is None:
            result = _in_a_child(packed, deadline)
    except OutOfTime:
        return None
    return not result


def also_unsatisfiable_without_a_child(formula: Formula, deadline: Deadline) -> bool | None:
    """As `also_unsatisfiable`, by a weaker solver that can be stopped in this process."""
    try:
        return _in_this_process(_PROMPT_SOLVER, _packed(formula), deadline) is False
    except OutOfTime:
        return None


def _packed(formula: Formula) -> PackedFormula:
    dense = formula.dense
    blocks = [(b.kind.name, b.rows.packed(), b.parameters.tolist()) for b in dense.blocks]
    return dense.variables, blocks


def _is_easy(formula: PackedFormula, deadline: Deadline) -> bool:
    """Glucose is built on the same search, so it won't take long where this takes one slice."""
    return _in_this_process(_PROMPT_SOLVER, formula, deadline, slices=1) is not None


def _in_this_process(
    name: str, formula: PackedFormula, deadline: Deadline, slices: int | None = None
) -> bool | None:
    """Whether there is a model. None if so many slices weren't enough."""
    with Solver(name=name) as solver:
        load_formula(solver, formula, deadline)
        for done in count(1):
            solver.conf_budget(_CONFLICTS)
            solver.prop_budget(_PROPAGATIONS)
            result = solver.solve_limited(expect_interrupt=True)  # which leaves Ctrl-C to Python
            if result is not None or done == slices:
                break
            deadline.check()
    return result


def _in_a_child(formula: PackedFormula, deadline: Deadline) -> bool:
    deadline.check()
    with Child(is_satisfiable, formula) as child:
        while (result := child.poll(min(deadline.remaining, _MOMENT))) is None:
            deadline.check()
    return result
