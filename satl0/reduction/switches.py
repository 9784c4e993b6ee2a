"""Clauses in which each constraint of a formula can be switched off."""

import numpy as np

from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.cnf import to_cnf
from satl0.runtime.deadline import Deadline


def switched_clauses(formula: Formula, deadline: Deadline) -> Rows:
    """Constraint i holds if the variable `formula.variables + 1 + i`, its switch, is true.

    The encoding doesn't say which clause serves which constraint. So it is given a stand-in
    variable for each occurrence of a literal, and a clause belongs where its stand-ins do. A
    clause without any can always be met, and needs no switch.
    """
    rows = sum((block.rows for block in formula.blocks), Rows.of([]))
    blocks, taken, impossible = [], 0, []
    for block in formula.blocks:
        stand_ins = np.arange(len(block.rows.literals), dtype=np.int32) + taken + 1
        blocks.append(block.with_literals(stand_ins))
        taken += len(stand_ins)
        # A constraint that can never hold gives an empty clause, which has no stand-in to say whose
        # it is. Such constraints have a negative bound or no literals, and are switched off below.
        is_hopeless = block.bounds < 0 if len(block.bounds) else block.rows.widths == 0
        impossible.append(is_hopeless & ~block.holds(np.zeros(len(stand_ins), bool)))
    cnf = to_cnf(Formula.of_blocks(blocks), deadline)
    clauses = cnf.clauses.select(cnf.clauses.widths > 0)

    first_switch, fresh = formula.variables + 1, cnf.variables - taken
    meaning = np.append(rows.literals, first_switch + formula.constraints + np.arange(fresh))
    switch_of = np.append(first_switch + rows.row_of_literal, np.zeros(fresh, int))
    places = np.abs(clauses.literals) - 1
    switches = np.maximum.reduceat(switch_of[places], clauses.starts[:-1])
    literals = np.insert(meaning[places] * np.sign(clauses.literals), clauses.starts[1:], -switches)
    switched = Rows.from_widths(literals, clauses.widths + 1).filter(literals != 0)
    return switched + Rows.from_table(-first_switch - np.argwhere(np.concatenate(impossible)))
