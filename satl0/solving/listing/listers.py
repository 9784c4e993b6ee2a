"""Which engine goes through all the models of a formula.

The search for covers takes a formula that is mostly exactly-one constraints, or mostly constraints
with multiplicities. A projection may then leave out only variables that follow from the others.
CDCL lists all other formulas. It also lists those with cardinality constraints that were not given
as options and items. Such a formula is often a roster, where the search may be slow to find any
cover, although it is still the one that counts them.
"""

from collections import defaultdict
from contextlib import suppress
from functools import reduce
from operator import add

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.base.errors import OutOfTime
from satl0.engines.table import ENGINES
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.schedule.engine import Engine
from satl0.schedule.task import Task
from satl0.solving.options import Options
from satl0.solving.request import Request
from satl0.structure.propagation import forced_trail

_FEW_VARIABLES = 16  # the search goes through all their values in a moment
_MOST_LITERALS_TO_PROPAGATE = 200_000  # about a tenth of a second


def lister_for(request: Request) -> Engine | None:
    """None if the options rule out every lister, so that each model takes a race."""
    cdcl = cdcl_lister(request.options)
    if cdcl and request.task.features.has_bare_bounds:
        return cdcl
    with suppress(OutOfTime):  # the list has yet to give out its first model
        if is_exact_cover(request):
            return ENGINES["search"]
    return cdcl


def cdcl_lister(options: Options) -> Engine | None:
    """None if the options rule it out."""
    return ENGINES["cdcl"] if options.method in (None, "cdcl") and not options.no_cdcl else None


def is_exact_cover(request: Request) -> bool:
    """Whether exhaustive search may and should go through the models, in place of CDCL."""
    options, task = request.options, request.task
    if options.method not in (None, "search") or ENGINES["search"].missing:
        return False
    if not (options.method or options.no_cdcl or _suits_the_search(task)):
        return False
    hidden = task.formula.used[~np.isin(task.formula.used, request.distinct_on)]
    if len(hidden) and not _follow_from_the_others(hidden, task):
        return False  # several covers may then be one model
    return task.cover is not None


def _follow_from_the_others(variables: Array, task: Task) -> bool:
    """Each is forced, or is the last unknown of an exactly-one constraint, as a slack is."""
    unknown = set(variables.tolist()).difference(np.abs(_forced_literals(task)).tolist())
    rows = task.structure.with_exactly_one.exactly_one
    rows = rows.filter(np.isin(np.abs(rows.literals), [*unknown]))
    rows_of = defaultdict(list)
    for literal, row in zip(rows.literals.tolist(), rows.row_of_literal.tolist(), strict=True):
        rows_of[abs(literal)].append(row)
    unknowns_in = rows.widths
    ready = np.flatnonzero(unknowns_in == 1).tolist()
    for row in task.deadline.watching(ready):  # it grows as constraints become ready
        for variable in unknown.intersection(map(abs, rows[row])):
            unknown.remove(variable)
            for other in rows_of[variable]:
                unknowns_in[other] -= 1
                if unknowns_in[other] == 1:
                    ready.append(other)
    return not unknown


def _suits_the_search(task: Task) -> bool:
    if task.features.has_multiplicities:
        return task.features.is_cover_with_multiplicities
    return _is_mostly_exactly_one(task)


def _is_mostly_exactly_one(task: Task) -> bool:
    """Any CNF can be forced into a cover, but the search is then blind to what CDCL learns.

    So the exactly-one constraints must outnumber both the clauses of three literals or more, and
    the variables that only clauses have. Clauses that can't make the search hard don't count: those
    that unit propagation settles, and those in a separate part of at most `_FEW_VARIABLES`.
    """
    formula = task.structure.with_exactly_one
    rows, clauses = formula.exactly_one, _clauses(formula)

    def outweigh(clauses: Rows) -> bool:
        variables = np.abs(clauses.literals)
        outside = distinct(variables[~np.isin(variables, np.abs(rows.literals))])
        return len(rows) > max(len(outside), int((clauses.widths > 2).sum()))

    if not rows or outweigh(clauses):
        return bool(rows)
    forced = _forced_literals(task)
    clauses = clauses.select(clauses.count(np.isin(clauses.literals, forced)) == 0)
    clauses = clauses.filter(~np.isin(clauses.literals, -forced))
    return outweigh(_in_large_parts(clauses.select(clauses.widths > 1), formula))


def _clauses(formula: Formula) -> Rows:
    """With the at-most rows that only ask for one false literal, or for all."""
    at_most = formula.block(Kind.AT_MOST)
    negated = Rows(-at_most.rows.literals, at_most.rows.starts)
    units = Rows.from_table(negated.select(at_most.bounds == 0).literals[:, None])
    return formula.clauses + negated.select(at_most.bounds == negated.widths - 1) + units


def _forced_literals(task: Task) -> Array:
    """Those that unit propagation finds; in a large formula, only those of the unit clauses."""
    clauses = _clauses(task.formula)
    if task.formula.size > _MOST_LITERALS_TO_PROPAGATE:
        return clauses.table(1).ravel()
    trail = forced_trail(Formula(clauses, task.formula.exactly_one), task.deadline)
    return np.array([literal for literal, _ in trail], int)


def _in_large_parts(clauses: Rows, formula: Formula) -> Rows:
    """Without the clauses on a few variables that share no constraint with any others."""
    from satl0.cover.order_kernel import parts

    rows = reduce(add, (block.rows for block in formula.dense.blocks))
    part = parts(rows.starts, np.abs(rows.literals) - 1, len(formula.used))
    firsts = np.searchsorted(formula.used, np.abs(clauses.literals[clauses.starts[:-1]]))
    return clauses.select(np.bincount(part)[part[firsts]] > _FEW_VARIABLES)
