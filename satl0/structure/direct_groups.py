"""Find the groups that plain CNF spells out directly: a clause against every k + 1 literals.

Such a group has at most k true literals, for k in _BOUNDS. The order of the clauses and the signs
of the variables don't matter.
"""

import numpy as np

from satl0.base import kernels
from satl0.base.arrays import Array, random_keys
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.turns import Turns

KERNEL = "satl0.structure.direct_groups_kernel"
_BOUNDS = (1, 2, 3)
_LOOKUPS_FOR_A_CLAUSE = 100  # groups that don't overlap take about 3
_LOOKUPS_IN_A_SLICE = 1_000_000
_LOOKUPS_IN_A_SECOND = 100_000_000
_FEW_CLAUSES = 5000  # of one width: so few that growing a group from each takes milliseconds


def find_direct_groups(formula: Formula) -> Turns[tuple[Block, Array]]:
    """At-most rows that each stand for several clauses, and a mask of those clauses.

    Without the kernel it finds none.
    """
    groups: list[list[int]] = []
    bounds: list[int] = []
    clauses = formula.dense.clauses
    covered = np.zeros(len(clauses), bool)
    for bound in _BOUNDS if kernels.is_built(KERNEL) else ():
        numbers, table = np.flatnonzero(clauses.widths == bound + 1), clauses.table(bound + 1)
        plain = _has_distinct_variables(table)
        numbers, table = numbers[plain], table[plain]
        if len(table) <= bound + 1:
            continue
        from satl0.structure.direct_groups_kernel import Grower

        # A group holds the negations of its clauses' literals. Member 2 i is the literal used[i].
        members = (2 * np.abs(table) - 2 + (table > 0)).astype(np.int32)
        grower = Grower(members, random_keys(2 * len(formula.used)), len(table) <= _FEW_CLAUSES)
        budget = _LOOKUPS_IN_A_SLICE + _LOOKUPS_FOR_A_CLAUSE * len(table)
        while not grower.run(_LOOKUPS_IN_A_SLICE) and grower.work < budget:
            yield _LOOKUPS_IN_A_SLICE / _LOOKUPS_IN_A_SECOND
        if grower.sets:
            groups += grower.sets
            bounds += [bound] * len(grower.sets)
            covered[numbers] = grower.covered_rows()
    members = np.array([member for group in groups for member in group], np.int64)
    literals = formula.used[members // 2] * (1 - 2 * (members % 2))
    rows = Rows.from_widths(literals, np.fromiter(map(len, groups), np.int64))
    return Block(Kind.AT_MOST, rows, np.array(bounds, np.int64)), covered


def _has_distinct_variables(table: Array) -> Array:
    variables, distinct = np.abs(table).T, np.ones(len(table), bool)
    for i, column in enumerate(variables):
        for earlier in variables[:i]:
            distinct &= column != earlier
    return distinct
