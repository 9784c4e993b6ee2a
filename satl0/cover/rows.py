"""Sort a formula's constraints by the part that they play in an exact cover problem.

What another row implies is left out, since a redundant item misleads belief propagation.
"""

from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.turns import finish
from satl0.structure.direct_groups import find_direct_groups
from satl0.structure.exactly_one import pair_keys
from satl0.structure.subsets import is_within, within, without_duplicates


@dataclass(frozen=True, eq=False)
class CoverRows:
    """Together these say what the formula says. `clauses` have three literals or more."""

    exactly_one: Rows
    at_most_one: Rows
    coloured: Block
    clauses: Rows
    false_variables: Array

    @classmethod
    def of(cls, dense: Formula, deadline: Deadline = NEVER) -> "CoverRows":
        at_most_one, more_clauses = _split(dense.block(Kind.AT_MOST))
        clauses, exactly_one = dense.clauses + more_clauses, dense.exactly_one

        units = clauses.table(1).ravel()
        exactly_one += Rows.from_table(units[units > 0, None]) + clauses.select(clauses.widths == 0)
        clauses = without_duplicates(clauses.select(clauses.widths > 1))
        is_exact = is_within(clauses, exactly_one + at_most_one)
        exactly_one = without_duplicates(exactly_one + clauses.select(is_exact))
        deadline.check()
        is_open = ~is_exact
        is_open[within(exactly_one, clauses)[1]] = False
        clauses = clauses.select(is_open)

        pairs = Rows.from_table(-clauses.table(2))
        pairs = pairs.select(~is_within(pairs, exactly_one + at_most_one))
        deadline.check()
        at_most_one = without_duplicates(at_most_one + _as_cliques(pairs, deadline))
        is_implied = is_within(at_most_one, exactly_one)
        is_implied |= is_within(at_most_one, at_most_one, strictly=True)
        return cls(
            exactly_one,
            at_most_one.select(~is_implied),
            dense.block(Kind.COLOURED),
            clauses.select(clauses.widths > 2),
            -units[units < 0],
        )


def _split(at_most: Block) -> tuple[Rows, Rows]:
    """At-most constraints as rows with the bound 1 and as clauses. None may need counting."""
    assert not at_most.has_to_count.any()
    binding = at_most.select(at_most.bounds < at_most.rows.widths)
    rows, bounds = binding.rows, binding.bounds
    negated = Rows(-rows.literals, rows.starts)
    units = Rows.from_table(negated.select(bounds == 0).literals[:, None])
    contradiction = Rows.of([[]] if (bounds < 0).any() else [])
    return rows.select(bounds == 1), negated.select(bounds > 1) + units + contradiction


def _as_cliques(pairs: Rows, deadline: Deadline) -> Rows:
    """Rows of at most one true literal that say what these pairs say, and are fewer."""
    if not pairs:
        return pairs
    clauses = Formula(Rows(-pairs.literals, pairs.starts))
    groups, covered = finish(find_direct_groups(clauses), deadline)
    return _needed(groups.rows) + pairs.select(~covered)


def _needed(cliques: Rows) -> Rows:
    """Those with a pair that no wider clique has. The others arise where real groups cross."""
    if not cliques:
        return cliques
    keys, owners = [], []
    for width in distinct(cliques.widths)[::-1].tolist():
        table, (first, second) = cliques.table(width), np.triu_indices(width, 1)
        keys.append(pair_keys(table[:, first], table[:, second]).ravel())
        owners.append(np.repeat(np.flatnonzero(cliques.widths == width), len(first)))
    _, first_places = np.unique(np.concatenate(keys), return_index=True)
    return cliques.select(np.bincount(np.concatenate(owners)[first_places], None, len(cliques)) > 0)
