"""Solve with a family's patterns: the convex problem first, then repair. It can never refute."""

from functools import partial
from itertools import islice

import numpy as np

from satl0.base.arrays import Array
from satl0.engines.familiar.beliefs import beliefs
from satl0.engines.familiar.literal_counts import LiteralCounts, uncounted_kinds
from satl0.engines.familiar.mixtures import mixtures
from satl0.engines.familiar.patterns import Patterns
from satl0.proof.finding import Finding, found_model, gave_up
from satl0.runtime.turns import SLICE
from satl0.schedule.engine import Engine
from satl0.schedule.task import Search, Task

_CONVEX_STEPS = 60  # a familiar member is solved well within these, or needs the repair
_STEPS_BETWEEN_LOOKS = 3  # counting the violated rows costs as much as a step
_SWEEPS = 100  # by then the beliefs no longer change
_SWEEPS_TO_SETTLE = 10  # before them every block still looks partly new
_MOST_NEW = 0.5  # beyond this share of the variables, a model would not be the student's doing


def student_engine(X: Patterns) -> Engine:
    return Engine("student", partial(familiar, X=X), takes_bounds=False)


def familiar(task: Task, X: Patterns) -> Search:
    if kinds := uncounted_kinds(task.formula):
        return gave_up(f"a family's student cannot work with {kinds}")
    rows = LiteralCounts(task.formula)
    # With clauses alone the convex problem is useless, since x = 1/2 meets them all.
    if task.structure.with_exactly_one.exactly_one:
        linear = LiteralCounts(task.structure.with_exactly_one)
        for x in islice(
            mixtures(X, linear.gradient, linear.curvature), 0, _CONVEX_STEPS, _STEPS_BETWEEN_LOOKS
        ):
            if not linear.violated(x):
                return _model(x)
            yield SLICE
        rows = linear
    for sweep, (x, new) in enumerate(islice(beliefs(rows, X, task.rng()), _SWEEPS)):
        if X.sizes @ new <= _MOST_NEW * X.shape[0]:
            if not rows.violated(x):
                return _model(x)
        elif sweep >= _SWEEPS_TO_SETTLE:
            return gave_up("most of the instance is unlike the student's family")
        yield SLICE
    return gave_up("the student's patterns gave no model")


def misfit(task: Task, X: Patterns) -> float:
    """A cheap measure for choosing among students: after a few sweeps, the share of the variables
    that look new, plus the rows that are still violated for each variable."""
    rows = LiteralCounts(task.structure.with_exactly_one)
    x, new = next(islice(beliefs(rows, X, task.rng()), _SWEEPS_TO_SETTLE, None))
    return float(X.sizes @ new + rows.violated(x)) / X.shape[0]


def _model(x: Array) -> Finding:
    return found_model(np.flatnonzero(x > 0.5) + 1)
