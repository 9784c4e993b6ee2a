"""When Ganak gets a core, and every tuned number of that.

On a formula that is no cover, Ganak runs throughout. It spends several seconds on some formulas
that have few models or none, so after a head start satl0 lists the models beside it.

On a cover the search is usually quicker, and Ganak's share depends on two signs that it may not be:
the cover is *disguised*, or it is *sparse*. With both signs and several cores, Ganak gets one core
throughout. With either, it gets a short try now and then. With neither, it doesn't run.
"""

import math
from typing import NamedTuple

import numpy as np

from satl0.runtime.deadline import Deadline
from satl0.schedule.task import Task


class Try(NamedTuple):
    start: float  # seconds after the count began
    seconds: float


Tries = tuple[Try, ...]

ALWAYS = (Try(0.0, math.inf),)
SOON = (Try(0.02, math.inf),)  # the search ends a small cover before a process would have started
# Each is four times as long as the last, and together they take a sixth of one core at most.
NOW_AND_THEN = tuple(Try(2.0 * 4**k, 0.25 * 4**k) for k in range(12))

LIST_ON_ONE_CORE = 1.0  # seconds after its first model for which a list shares the only core
_HEAD_START = 0.1  # seconds in which Ganak counts most small formulas, before any list begins
# An option's rivals are the others that have its items, and a cover is sparse with fewer than this
# on average. A vertex's colour in a sparse graph has about 7, and a digit in a Sudoku has 32.
_FEW_RIVALS = 20


def head_start(deadline: Deadline) -> float:
    """Ganak's seconds alone. Most of a short time limit goes to the list, for a lower bound."""
    return min(_HEAD_START, deadline.remaining / 4)


def tries_on_a_cover(task: Task) -> Tries:
    """Ganak may beat the search on what wasn't written as a cover, and on a sparse cover.

    A sparse cover falls into pieces as options are chosen, and only Ganak counts those apart.
    """
    is_disguised, is_sparse = _is_disguised(task), _is_sparse(task)
    if is_disguised and is_sparse and task.cores > 1:
        return SOON
    return NOW_AND_THEN if is_disguised or is_sparse else ()


def _is_disguised(task: Task) -> bool:
    """It was written with clauses or cardinality lines, and not as options and items. Or else its
    multiplicities only say "at least once" or "at most once", as clauses could."""
    features = task.features
    if features.has_bare_bounds or (task.formula.clauses.widths > 1).any():
        return True
    return features.has_multiplicities and not features.counted_literals


def _is_sparse(task: Task) -> bool:
    """An option shares its items with few others, or some items only stand in for long clauses."""
    assert task.cover is not None
    cover = task.cover.cover
    sizes = np.bincount(cover.item)
    has_long_clauses = (task.structure.with_exactly_one.clauses.widths > 2).any()
    return bool(has_long_clauses or sizes @ (sizes - 1) < _FEW_RIVALS * cover.options)
