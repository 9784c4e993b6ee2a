"""When Ganak gets a core, and every tuned number of that: see docs/engines.md."""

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
_FEW_RIVALS = 20  # of an option: a sparse graph's colour has about 7, and a Sudoku's digit 32


def head_start(deadline: Deadline) -> float:
    """It leaves most of a short time limit to the list, which gives a lower bound."""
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
    """It has clauses or bare bounds, or else multiplicities that say no more than clauses do."""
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
