"""Find at-most-one constraints that plain clauses state through auxiliary variables.

In the usual encodings, one true literal of such a group makes the others false by unit
propagation. So the search assumes one literal at a time, and literals that all make each other
false form a group. That covers PySAT's encodings, commander and product encodings and satl0's own
counter, whatever the order of the clauses and the numbers and signs of the variables. It misses an
encoding in which propagation from one true literal leaves another open.

Many auxiliary literals exclude each other too, and are of no use to counting. The search therefore
keeps to literals that some clause *demands*: the clause asks for one of them to be true, and by its
shape is no part of an encoding. A search that finds nothing costs less than a pass over the
clauses, but groups of several hundred literals take seconds.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from satl0.base import kernels
from satl0.base.arrays import Array
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.steps import Step
from satl0.structure.encoded_proofs import group_step, unit_step
from satl0.structure.subsets import codes

KERNEL = "satl0.structure.probing_kernel"

_WIDEST_IN_ENCODING = 3  # once the units are propagated
# How surely a clause demands one of its literals, and is no part of an encoding.
_NO_DEMAND, _POSSIBLE_DEMAND, _LIKELY_DEMAND, _SURE_DEMAND = range(4)

# Work is in clause visits, and budgets are for each literal of the clauses that are probed.
_WORK_ON_TRUST = 0.25  # for each of two searches: all that a formula without groups costs
_LEAST_WORK = 100_000  # under a millisecond, in which a small formula is searched in full
_REWARD = 100  # times k^2: further work for each group of k found, about the cost of another
_MOST_WORK = 1000  # a group costs a few visits per literal for each member: this allows hundreds

_NO_ROWS = Rows.of([])


def _no_literals() -> Array:
    return np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class EncodedGroups:
    """`groups` are at-most-one constraints that follow from the formula, and `units` are the
    literals that propagation fixes. No group has a fixed variable.

    The clauses with an `auxiliary` variable are not worth counting. To leave them out is a
    relaxation: a model of the rest need not extend to them.
    """

    groups: Block = field(default_factory=lambda: Block(Kind.AT_MOST, _NO_ROWS))
    auxiliary: Array = field(default_factory=_no_literals)
    units: Array = field(default_factory=_no_literals)
    _clauses: Rows = field(default_factory=lambda: _NO_ROWS)
    _unit_reasons: Array = field(default_factory=_no_literals)  # a clause's number for each unit
    # For each group, the literals that its proof derives, and a clause's number for each of those.
    _implied: Rows = field(default_factory=lambda: _NO_ROWS)
    _reasons: Rows = field(default_factory=lambda: _NO_ROWS)

    def steps_for(self, rows: Iterable[int]) -> list[Step]:
        """Certificate steps that prove all the units, and then these rows of `groups`."""
        units = self.units.tolist()
        steps = list(map(unit_step, units, self._clauses.take(self._unit_reasons)))
        fixed = frozenset(units)
        for row in rows:
            reasons = self._clauses.take(np.array(self._reasons[row]))
            clauses = [
                [implied, *(other for other in reason if other != implied)]
                for implied, reason in zip(self._implied[row], reasons, strict=True)
            ]
            steps.append(group_step(self.groups.rows[row], clauses, fixed))
        return steps


def find_encoded_groups(formula: Formula, cancelled: bytearray) -> EncodedGroups:
    """Finds nothing without the kernel. A group whose pairs all have a clause is left out, and so
    are literals that no constraint asks to be true.

    Another thread may set `cancelled[0]`, and the search then ends with the groups that it has.
    """
    if not (formula.clauses.widths <= 2).any() or not kernels.is_built(KERNEL):
        return EncodedGroups()
    from satl0.structure.probing_kernel import Simplifier

    # Renaming is slow, and is needed only to keep the arrays within the formula's size.
    has_wide_gaps = formula.variables > formula.size
    dense = formula.dense if has_wide_gaps else formula
    code_count = 2 * dense.variables + 2
    names = np.concatenate(([0], formula.used)) if has_wide_gaps else np.arange(dense.variables + 1)
    literal_of = np.stack([names, -names], axis=1).ravel().astype(np.int32)

    rank, frozen = _claims_of_other_constraints(dense, code_count)
    simplifier = Simplifier(_codes(dense.clauses.literals), dense.clauses.starts, code_count)
    simplifier.propagate()
    units = np.asarray(simplifier.trail)[: simplifier.assigned]
    is_open = simplifier.open_clauses(frozen.view(np.uint8))
    clauses = _rows(simplifier.codes, simplifier.starts, len(is_open)).select(is_open)
    is_fixed = np.zeros(len(frozen), bool)
    is_fixed[units >> 1] = True
    if len(units):
        clauses = clauses.filter(~is_fixed[clauses.literals >> 1])

    finder, is_probed = _search(clauses, rank, cancelled)
    # Pairs complete a system of groups, but alone they say no more than their clauses.
    has_groups = finder.member_starts[finder.groups] > 2 * finder.groups
    count = finder.groups if has_groups else 0
    members = _rows(finder.members, finder.member_starts, count)
    implied = _rows(finder.proof_codes, finder.proof_starts, count)
    reasons = np.asarray(finder.proof_rows)[: len(implied.literals)]

    is_auxiliary = np.zeros(len(frozen), bool)
    if has_groups:
        # Variables that are in no open clause are the unused outputs of counters and sorters.
        is_auxiliary[dense.used] = True
        is_auxiliary[clauses.literals >> 1] = False
        is_auxiliary |= np.asarray(finder.is_in_proof).view(bool)
        is_auxiliary &= ~(frozen | is_fixed)
        is_auxiliary[members.literals >> 1] = False
        is_auxiliary[clauses.select(~is_probed).literals >> 1] = False

    groups = Rows(literal_of[members.literals], members.starts)
    return EncodedGroups(
        Block(Kind.AT_MOST, groups, np.ones(len(groups), np.int64)),
        names[is_auxiliary],
        literal_of[units],
        formula.clauses,
        np.asarray(simplifier.reason)[units],
        Rows(literal_of[implied.literals], implied.starts),
        Rows(np.flatnonzero(is_open)[is_probed][reasons], implied.starts),
    )


def _search(clauses: Rows, rank: Array, cancelled: bytearray) -> tuple[Any, Array]:
    """The kernel's finder after its search, and a mask of the clauses that it was given.

    `rank` has, for each literal's code, the surest demand for it so far, and is updated.
    """
    from satl0.structure.probing_kernel import GroupFinder

    widths = clauses.widths
    in_binaries = np.bincount(clauses.select(widths == 2).literals, minlength=len(rank))
    implies = in_binaries[np.arange(len(rank)) ^ 1] > 0
    all_imply = clauses.count(implies[clauses.literals]) == widths
    demand = _demands(clauses, in_binaries, all_imply)
    np.maximum.at(rank, clauses.literals, np.repeat(demand, widths))
    rank[~implies] = _NO_DEMAND

    is_probed = demand < _LIKELY_DEMAND
    probed = clauses.select(is_probed)
    size = len(probed.literals)
    on_trust, most_work = (_LEAST_WORK + int(work * size) for work in (_WORK_ON_TRUST, _MOST_WORK))
    finder = GroupFinder(probed.literals, probed.starts, len(rank), _REWARD, most_work, cancelled)
    levels = _SURE_DEMAND, _LIKELY_DEMAND, _POSSIBLE_DEMAND

    # A clause that is a group as it stands is an exactly-one constraint. Those come first, so
    # that no greedy choice can split or extend them.
    finder.allow(on_trust)
    for level in (*levels, _NO_DEMAND):
        rows = clauses.select(all_imply & (widths > 2) & (demand == level))
        finder.try_rows(rows.literals, rows.starts)
    finder.allow(on_trust)
    for level in levels:
        finder.grow_from(np.flatnonzero(rank == level).astype(np.int32), rank)
    return finder, is_probed


def _demands(clauses: Rows, in_binaries: Array, all_imply: Array) -> Array:
    """A wide clause is no part of an encoding. A narrow one is judged by its literals: an input of
    an encoding implies something through a binary clause, but is seldom implied through one."""
    implied_by = in_binaries[clauses.literals]
    demand = np.full(len(clauses), _NO_DEMAND, np.uint8)
    demand[all_imply & (clauses.count(implied_by > 1) == 0)] = _POSSIBLE_DEMAND
    demand[all_imply & (clauses.count(implied_by > 0) == 0)] = _LIKELY_DEMAND
    demand[clauses.count(_is_alias(clauses, len(in_binaries))[clauses.literals]) > 0] = _NO_DEMAND
    demand[clauses.widths > _WIDEST_IN_ENCODING] = _SURE_DEMAND
    return demand


def _is_alias(clauses: Rows, code_count: int) -> Array:
    """Marks the literals whose variable only renames another, as at the end of a ladder."""
    pairs, negation = clauses.table(2), np.arange(code_count) ^ 1
    partner = np.full(code_count, -1)
    partner[pairs] = pairs[:, ::-1]
    occurs_once = np.bincount(clauses.literals, minlength=code_count) == 1
    return occurs_once & occurs_once[negation] & (partner[negation] == partner ^ 1)


def _claims_of_other_constraints(dense: Formula, code_count: int) -> tuple[Array, Array]:
    """The demand for each literal's code, and a mask of the variables in those constraints."""
    rank, frozen = np.zeros(code_count, np.uint8), np.zeros(code_count // 2, bool)
    rank[_codes(dense.exactly_one.literals)] = _SURE_DEMAND
    rank[_codes(-dense.rows(Kind.AT_MOST).literals)] = _SURE_DEMAND
    for block in dense.blocks:
        if block.kind is not Kind.CLAUSE:
            frozen[np.abs(block.rows.literals)] = True
    return rank, frozen


def _codes(literals: Array) -> Array:
    return codes(literals).astype(np.int32, copy=False)


def _rows(entries: Any, starts: Any, count: int) -> Rows:
    """The first rows in two of the kernel's buffers."""
    return Rows(np.asarray(entries)[: starts[count]], np.array(starts[: count + 1], np.int64))
