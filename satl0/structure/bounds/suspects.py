"""The first look for encodings, which is all that a formula without them costs."""

from typing import NamedTuple

import numpy as np

from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.structure.bounds.runs import Run, find_runs
from satl0.structure.bounds.switches import Switches, find_switches, without_literals


class Suspects(NamedTuple):
    """`stated` has the source's clauses, but for those that are switched off. `clauses` has the
    same without their switches, and the `runs` are among those."""

    source: Formula
    switches: Switches
    stated: Rows
    clauses: Rows
    runs: list[Run]


def find_suspects(formula: Formula) -> Suspects | None:
    others = (block.rows.literals for block in formula.blocks if block.kind is not Kind.CLAUSE)
    shared = np.abs(np.concatenate([np.empty(0, np.int32), *others]))
    stated = formula.clauses
    switches = find_switches(stated, shared)
    if len(switches.off):
        is_off = stated.count(np.isin(stated.literals, switches.off)) > 0
        stated = stated.select(~is_off)
    clauses = without_literals(stated, switches.on)
    runs = find_runs(clauses, shared)
    return Suspects(formula, switches, stated, clauses, runs) if runs or len(switches.on) else None
