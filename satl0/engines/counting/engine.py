"""Refute by counting: minimise the l1 norm of the violations, and round the dual to integers.

This refutes formulas that need more true literals than their groups allow, such as pigeonholes,
mutilated boards and rosters that are short of people. A *group* is a set of literals of which at
most k may be true.

1. Collect the stated groups, those that clauses spell out (`structure/groups.py`), and links
   (`structure/links.py`). Each group and each remaining clause is a row "at most so many of these
   literals". XORs and coloured constraints are left out.
2. Unless `worth_counting` sees no hope, let HiGHS minimise the violations over 0 <= x <= 1.
3. If the minimum is positive, the dual gives each row a weight. Rounded to small integers, the
   weights are a certificate, and wording.py puts their sum into words.
4. If it is zero, the rounded solution may be a model. On a formula that is like a roster, a dive
   rounds one variable at a time. It never steps back, so it fails where many rules interlock.
5. Otherwise another solve finds the rows that are *tight*, or met with equality, in every solution.
   They go to the other engines as equations, as do groups whose negations are a group too. That
   turns some formulas into exact covers, and lets `parity` refute others.

It can't refute relativised pigeonholes or clique colouring, whose groups hold products of
variables.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from satl0.algebra.violations import TOLERANCE, ViolationProgram
from satl0.base import kernels
from satl0.base.arrays import Array
from satl0.base.status import Status
from satl0.base.wording import counted
from satl0.engines.counting.inequalities import NO_ROW, OpenRows, clauses_as_at_most, worth_counting
from satl0.engines.counting.wording import Term, argument_of
from satl0.formula.blocks import Block, Kind, at_most_block
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.argument import Argument
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding, Lemmas, found_model, gave_up, refuted
from satl0.proof.steps import CountingStep, LongerGroupStep, Step
from satl0.runtime.background import in_background
from satl0.runtime.turns import SLICE, Turns
from satl0.schedule import policy
from satl0.schedule.task import Search, Task
from satl0.structure import direct_groups, encoded_groups
from satl0.structure.encoded_groups import EncodedGroups
from satl0.structure.groups import find_groups
from satl0.structure.links import find_links

# Where a variable is in two rows, as in pigeonholes, routing and dominoes, the linear program is a
# network and iterations are cheap. Latin squares have three rows, and circuits six or more.
_NETWORK_ENTRIES_FOR_A_VARIABLE = 2.75
_MOST_NETWORK_ENTRIES = 2_000_000  # more would take seconds just to set up
_MOST_OTHER_ENTRIES = 100_000
_OTHER_WORK = 25_000_000  # iterations times entries: about a third of a second
_ITERATIONS_FOR_A_ROW = 10  # refutations take 1 to 3
_LEAST_ITERATIONS = 1000
_SECONDS_FOR_AN_ENTRY = 1e-5  # of a linear program, roughly
# Real seconds for all solves of one program, since an iteration's cost varies a hundredfold. Where
# this limit is met, the outcome depends on the machine's speed and not only on the seed.
_SECONDS = 10.0
_LEAST_SHARE_IN_EQUATIONS = 1 / 3  # of the literals; fewer don't repay starting engines again

_NOTHING = "counting found no contradiction"


def counting(task: Task) -> Search:
    finding = yield from _count(task)
    written = task.before_decoding
    if finding.status == Status.UNKNOWN and written and _may_have_auxiliaries(task.formula):
        # The encoding of a larger group may include clauses that were replaced by a bound. The
        # search for groups follows only clauses, so try those as they were written.
        second = yield from _count(written)
        return finding if second.status == Status.UNKNOWN else second
    return finding


def _may_have_auxiliaries(formula: Formula) -> bool:
    """Whether some variable is in clauses with both signs, and in no bound."""
    literals = formula.clauses.select(formula.clauses.widths > 1).literals
    bounded = np.abs(np.append(formula.rows(Kind.AT_MOST).literals, formula.exactly_one.literals))
    unbounded = literals[~np.isin(np.abs(literals), bounded)]
    return bool(np.isin(unbounded, -unbounded).any())


def _count(task: Task) -> Search:
    direct, covered, encoded = yield from task.structure.find(find_groups)
    yield SLICE
    exact = task.structure.with_exactly_one.exactly_one
    stated = task.formula.block(Kind.AT_MOST)
    if not (direct.rows or encoded.groups.rows or stated.rows or (exact.widths > 2).any()):
        if not all(map(kernels.is_built, (direct_groups.KERNEL, encoded_groups.KERNEL))):
            return gave_up(kernels.not_built("the search for groups in clauses"))
        return gave_up("counting found no groups")
    clauses = task.formula.clauses
    is_encoding = clauses.count(np.isin(np.abs(clauses.literals), encoded.auxiliary)) > 0
    links = find_links(task.formula)
    blocks = (
        encoded.groups,  # first, so that they keep their numbers
        Block(Kind.AT_MOST, exact, np.ones(len(exact), np.int64)),
        links,
        stated,
        direct,
        clauses_as_at_most(exact),
        clauses_as_at_most(clauses.select(~covered & ~is_encoding & (clauses.widths > 0))),
    )
    first_link = len(encoded.groups.rows) + len(exact)
    given = _Given(
        reduce(Block.joined, blocks), encoded, range(first_link, first_link + len(links.rows))
    )
    rows = OpenRows.of(given.block, encoded.units)
    yield SLICE
    outcome = _Unrefuted()
    for mask in worth_counting(rows):
        result = yield from _solve(task, given, rows.select(mask), _literals(rows))
        if isinstance(result, Finding):
            return result
        outcome = outcome if outcome.weights and not result.weights else result
    return _with_equations(task, given, rows, outcome)


@dataclass(frozen=True, eq=False)
class _Given:
    """All rows in the formula's own literals, as the checker can derive them."""

    block: Block
    encoded: EncodedGroups
    links: range  # their numbers

    def row(self, number: int) -> tuple[list[int], int]:
        return self.block.rows[number], int(self.block.bounds[number])

    def steps(self, *sums: dict[int, int]) -> list[Step]:
        """A counting step for each sum of rows, after the steps that derive those rows."""
        numbers = sorted({number for weights in sums for number in weights})
        steps = self.encoded.steps_for(n for n in numbers if n < len(self.encoded.groups.rows))
        for *group, literal in (self.block.rows[n] for n in numbers if n in self.links):
            steps.append(LongerGroupStep(rule="longer_group", literals=group, literal=literal))
        return steps + [
            CountingStep(rule="counting", rows=[(m, *self.row(n)) for n, m in weights.items()])
            for weights in sums
            if weights
        ]

    def argument(self, weights: dict[int, int], room: int, written: Formula) -> Argument:
        terms = [Term(times, *self.row(n), n in self.links) for n, times in weights.items()]
        return argument_of(terms, room, self.encoded.units.tolist(), written)


@dataclass(frozen=True)
class _Unrefuted:
    """A sum that leaves no room: `weights` by row, and the rows and literals that it pins down."""

    reason: str = _NOTHING
    weights: tuple[tuple[int, int], ...] = ()
    tight: tuple[int, ...] = ()
    fixed: tuple[int, ...] = ()


def _solve(
    task: Task, given: _Given, rows: OpenRows, all_literals: int
) -> Turns[Finding | _Unrefuted]:
    if not rows.block.rows:
        return _Unrefuted()
    if not (iterations := _iterations_for(rows)):
        return _Unrefuted("the formula is too large for counting")
    yield _SECONDS_FOR_AN_ENTRY * _literals(rows)
    system = rows.inequalities()
    try:
        program = ViolationProgram(system, iterations, _SECONDS)
    except ImportError as error:
        return _Unrefuted(f"counting could not load highspy: {error}")
    optimum = yield from in_background(program.least_violation, program.cancel)
    if optimum and optimum.violation < TOLERANCE:
        if model := _model_at(optimum.point, task.formula, given, rows):
            return model
        if _is_like_a_roster(rows):
            point = yield from in_background(program.dive, program.cancel)
            if point is not None and (model := _model_at(point, task.formula, given, rows)):
                return model
        if system.is_equation.all() or _literals(rows) < _LEAST_SHARE_IN_EQUATIONS * all_literals:
            return _Unrefuted()
        optimum = yield from in_background(program.most_slack, program.cancel)
    if optimum is None:
        return _Unrefuted("counting reached its work limit")
    if (weights := system.integer_weights(optimum.duals)) is None:
        return _Unrefuted()
    coefficients, room = system.weighted(weights)
    by_row = rows.weights_by_row(weights)
    summed = dict(zip(rows.source[by_row > 0].tolist(), by_row[by_row > 0].tolist(), strict=True))
    if room < 0:
        argument = given.argument(summed, room, task.as_read.formula)
        finding = refuted(Certificate(given.steps(summed)))
        return finding._replace(seen=(str(argument),), argument=argument)
    tight = rows.source[(by_row > room) & (rows.opposite == NO_ROW)]
    fixed = (rows.variables * -np.sign(coefficients))[np.abs(coefficients) > room]
    return _Unrefuted(_NOTHING, tuple(summed.items()), tuple(tight.tolist()), tuple(fixed.tolist()))


def _model_at(point: Array, formula: Formula, given: _Given, rows: OpenRows) -> Finding | None:
    units = given.encoded.units
    true = np.append(rows.variables[point > 0.5], units[units > 0])
    return found_model(np.sort(true)) if formula.holds_for(true) else None


def _is_like_a_roster(rows: OpenRows) -> bool:
    """Many literals are in rows that allow several true ones, and need several false ones. CDCL is
    poor at such rows, and their linear program is mostly close to a solution of 0s and 1s."""
    in_counts = rows.block.rows.widths[rows.is_leading & rows.block.has_to_count].sum()
    return bool(in_counts >= policy.COUNTED * _literals(rows))


def _literals(rows: OpenRows) -> int:
    """A pair of opposites counts once."""
    return int(rows.block.rows.widths[rows.is_leading].sum())


def _iterations_for(rows: OpenRows) -> int:
    """The work limit, or 0 if it would end before half the rows have had an iteration."""
    entries, count = _literals(rows), int(rows.is_leading.sum())
    variables = np.count_nonzero(np.bincount(np.abs(rows.block.rows.literals)))
    enough = _LEAST_ITERATIONS + _ITERATIONS_FOR_A_ROW * count
    if entries <= _NETWORK_ENTRIES_FOR_A_VARIABLE * variables:
        return enough if entries <= _MOST_NETWORK_ENTRIES else 0
    affordable = enough if _is_like_a_roster(rows) else _OTHER_WORK // entries
    return (
        min(enough, affordable) if entries <= _MOST_OTHER_ENTRIES and 2 * affordable >= count else 0
    )


def _with_equations(task: Task, given: _Given, rows: OpenRows, outcome: _Unrefuted) -> Finding:
    """Give up, and hand on the rows that hold with equality, unless the formula shows as much."""
    known = task.structure.with_exactly_one.exactly_one
    start = len(given.encoded.groups.rows)
    is_known = (rows.source >= start) & (rows.source < start + len(known))
    # Two literals say "exactly one" in two clauses, which needs no lemma.
    is_new = (rows.opposite != NO_ROW) & rows.is_leading & (rows.block.rows.widths > 2)
    is_new &= ~is_known & ~is_known[rows.opposite]
    pairs = [*rows.source[is_new].tolist(), *rows.source[rows.opposite[is_new]].tolist()]
    exactly_one, counts = [], []
    for literals, bound in map(given.row, [*rows.source[is_new].tolist(), *outcome.tight]):
        negations, false = [-x for x in literals], len(literals) - bound
        if 1 in (bound, false):
            exactly_one.append(literals if bound == 1 else negations)
        elif bound and false:
            counts += [(literals, bound), (negations, false)]
    is_equation = (rows.opposite != NO_ROW) | np.isin(rows.source, outcome.tight)
    widths = rows.block.rows.widths
    in_equations = widths[is_equation & rows.is_leading & (widths > 2)].sum()
    matters = in_equations >= _LEAST_SHARE_IN_EQUATIONS * _literals(rows)
    # Exact counts above one are rare, and the parity engine has no other way to see them.
    if not (counts or (matters and (exactly_one or outcome.fixed))):
        return gave_up(outcome.reason)
    units = Rows.of([x] for x in (*given.encoded.units.tolist(), *outcome.fixed))
    blocks = (
        Block(Kind.EXACTLY_ONE, Rows.of(exactly_one)),
        at_most_block(counts),
        Block(Kind.CLAUSE, units),
    )
    steps = given.steps(dict.fromkeys(pairs, 1), dict(outcome.weights))
    equations = counted(len(exactly_one) + len(counts) // 2, "groups have", "group has")
    seen = f"{equations} an exact number of true literals"
    if outcome.fixed:
        seen += f"; counting fixes {counted(len(outcome.fixed), 'variables')}"
    lemmas = Lemmas(tuple(block for block in blocks if block.rows), steps)
    return gave_up(outcome.reason)._replace(lemmas=lemmas, seen=(seen,))
