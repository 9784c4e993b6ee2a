"""Say what coloured constraints say with clauses and at-most constraints, in linear size."""

import numpy as np

from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.encoding import FreshVariables, clause_table


def without_colours(formula: Formula) -> Formula:
    """The formula with clauses and at-most constraints in place of its coloured ones.

    Literals that share a colour in a row all imply a fresh variable, their *speaker*, which stands
    for them. Any other literal is its own speaker. At most one of a row's speakers is true.

    The models are the source's, but each may have several extensions to the fresh variables.
    """
    block = formula.block(Kind.COLOURED)
    if not (rows := block.rows):
        return formula
    keys = (rows.row_of_literal << 32) + block.colours
    _, firsts, group, sizes = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    has_speaker = (sizes > 1) & (block.colours[firsts] != 0)
    speaker_of = np.zeros(len(sizes), np.int32)
    speaker_of[has_speaker] = FreshVariables(formula.variables).take(int(has_speaker.sum()))
    is_spoken_for = has_speaker[group]
    speakers = Rows(np.where(is_spoken_for, speaker_of[group], rows.literals), rows.starts)
    is_first = firsts[group] == np.arange(len(group))
    implications = clause_table(-rows.literals, speakers.literals)[is_spoken_for]
    return formula.with_blocks(
        Block(Kind.CLAUSE, Rows.from_table(implications)),
        Block(Kind.AT_MOST, speakers.filter(is_first | ~is_spoken_for), np.ones(len(rows), int)),
        instead_of=Kind.COLOURED,
    )
