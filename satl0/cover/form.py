"""A formula as an exact cover problem, whose covers are its models one to one.

A literal is an option, and a row is an item. A variable is false unless its option is chosen, so
its negation needs an option only where a row has that negation, or nothing else would choose it.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.cover.bounded_rows import bounded_rows
from satl0.cover.entries import Entries, both_signs
from satl0.cover.problem import Cover
from satl0.cover.rows import CoverRows
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.deadline import NEVER, Deadline
from satl0.structure.multiplicities import needs_multiplicities
from satl0.structure.subsets import codes, ranges

_KINDS = (Kind.CLAUSE, Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.COLOURED)  # that items can stand for
# A clause of w literals takes about w^2 / 2 entries. More would take a second just to set up.
_MOST_ENTRIES_FOR_CLAUSES = 5_000_000
_TRUE, _FALSE = 1, 2  # the colours of the item through which clauses see a variable


@dataclass(frozen=True, eq=False)
class CoverForm:
    """Choosing option o sets `variable[o]`, unless that is 0.

    A variable is true if it is set. Those in `negated` are the other way round.
    """

    cover: Cover
    variable: Array
    negated: Array

    def true_variables(self, chosen: Array) -> Array:
        """From the numbers of a cover's options, in any order, to a model's true variables."""
        variables = self.variable[np.asarray(chosen, np.intp)]
        return np.setxor1d(variables[variables > 0], self.negated, assume_unique=True)

    def models(self, chosen: Array, starts: Array) -> Rows:
        """The same for many covers at once: cover i is `chosen[starts[i] : starts[i + 1]]`."""
        if len(self.negated):
            rows = [self.true_variables(chosen[a:b]) for a, b in pairwise(starts.tolist())]
            return Rows.from_widths(np.concatenate(rows), np.array(list(map(len, rows))))
        variables = self.variable[chosen]
        return Rows(variables, starts).filter(variables != 0)


def to_cover(
    formula: Formula, may_negate: bool = True, deadline: Deadline = NEVER
) -> CoverForm | None:
    """Each model over `formula.used` is one cover.

    None if the formula has XORs, or its clauses are too large, or it needs multiplicities and
    counts a literal twice. Without `may_negate`, no variable is `negated`, which may take more
    options.
    """
    if any(block.kind not in _KINDS for block in formula.blocks):
        return None
    if needs_multiplicities(formula):
        return _with_multiplicities(formula, deadline)
    upright, is_negated = formula.dense, np.zeros(len(formula.used) + 1, bool)
    if may_negate:
        upright, is_negated = _upright(upright)
    rows = CoverRows.of(upright, deadline)
    clauses, variables = rows.clauses, len(formula.used)
    if clauses.widths @ (clauses.widths + 3) // 2 > _MOST_ENTRIES_FOR_CLAUSES:
        return None
    # Options are numbered by their literals' codes. After those, each literal of a clause has a
    # witness: the option "this is the clause's first true literal". A model has just one such
    # option for each clause, so it is still a single cover.
    first_witness = 2 * variables + 2
    witnesses = first_witness + np.arange(len(clauses.literals))

    entries = Entries()
    entries.add_rows(rows.exactly_one)
    entries.add_rows(both_signs(_needing_both_signs(rows, variables)))
    entries.add(len(clauses), witnesses, clauses.row_of_literal)
    primary = entries.items
    entries.add_rows(rows.at_most_one)
    entries.add_rows(rows.coloured.rows, rows.coloured.colours)
    _add_values(entries, clauses, witnesses)

    is_possible = np.ones(first_witness + len(witnesses), bool)
    is_possible[codes(rows.false_variables)] = False
    deadline.check()
    cover, options = entries.cover(primary, is_possible)
    return CoverForm(cover, _variables_of(options, formula.used), formula.used[is_negated[1:]])


def _with_multiplicities(formula: Formula, deadline: Deadline) -> CoverForm | None:
    """Every constraint but the coloured ones is a primary item, whose options needn't be chosen."""
    dense = formula.dense
    if (bounded := bounded_rows(dense, deadline)) is None:
        return None
    rows, multiplicities = bounded
    coloured = dense.block(Kind.COLOURED)
    literals = np.append(rows.literals, coloured.rows.literals)
    only_coloured = np.setdiff1d(np.abs(coloured.rows.literals), np.abs(rows.literals))
    choices = both_signs(distinct(np.append(-literals[literals < 0], only_coloured)))

    entries = Entries()
    entries.add_rows(rows + choices)
    primary = entries.items
    entries.add_rows(coloured.rows, coloured.colours)
    is_possible = np.ones(2 * len(formula.used) + 2, bool)
    is_possible[codes(rows.select(multiplicities[:, 1] == 0).literals)] = False
    cover, options = entries.cover(primary, is_possible)
    # The search needs a most of 1 or more. An item whose most is 0 has lost its options anyway.
    multiplicities[:, 1] = np.maximum(multiplicities[:, 1], 1)
    multiplicities = np.vstack([multiplicities, np.ones((len(choices), 2), int)])
    cover = replace(cover, multiplicities=multiplicities)
    return CoverForm(cover, _variables_of(options, formula.used), formula.used[:0])


def _variables_of(options: Array, used: Array) -> Array:
    """For options that are numbered by codes: the variable that each makes true, or 0."""
    variable = np.zeros(max(2 * len(used) + 2, options.max(initial=0) + 1), np.int32)
    variable[2 : 2 * len(used) + 2 : 2] = used
    return variable[options]


def _upright(formula: Formula) -> tuple[Formula, Array]:
    """Negate each variable that exactly-one rows have only negated, so one option serves it."""
    literals = formula.exactly_one.literals
    is_negated = np.zeros(formula.variables + 1, bool)
    is_negated[-literals[literals < 0]] = True
    is_negated[literals[literals > 0]] = False
    if not is_negated.any():
        return formula, is_negated
    signs = np.where(is_negated, -1, 1).astype(np.int32)
    blocks = (
        block.with_literals(block.rows.literals * signs[np.abs(block.rows.literals)])
        for block in formula.blocks
    )
    return Formula.of_blocks(blocks, formula.variables), is_negated


def _needing_both_signs(rows: CoverRows, variables: int) -> Array:
    needs = np.ones(variables + 1, bool)
    needs[0] = needs[np.abs(rows.exactly_one.literals)] = False
    for each in (rows.exactly_one, rows.at_most_one, rows.coloured.rows):
        needs[-each.literals[each.literals < 0]] = True
    needs[np.abs(rows.clauses.literals)] = True
    first, second = rows.exactly_one.table(2).T
    needs[np.abs(first[first == -second])] = False  # it has that item already
    return np.flatnonzero(needs)


def _add_values(entries: Entries, clauses: Rows, witnesses: Array) -> None:
    """A secondary item for each variable of a clause, whose colour is the variable's value.

    The variable's own two options set that colour. A witness gives the colours that make its
    literal true, and the earlier literals of its clause false.
    """
    variables = distinct(np.abs(clauses.literals))
    own = both_signs(variables).literals
    firsts = clauses.starts[clauses.row_of_literal]
    earlier = np.arange(len(witnesses)) - firsts
    options = np.concatenate([codes(own), witnesses, np.repeat(witnesses, earlier)])
    claims = np.concatenate([own, clauses.literals, -clauses.literals[ranges(firsts, earlier)]])
    items = np.searchsorted(variables, np.abs(claims))
    order = np.argsort(items)
    colours = np.where(claims[order] > 0, _TRUE, _FALSE)
    entries.add(len(variables), options[order], items[order], colours)
