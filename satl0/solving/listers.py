"""Which engine goes through all the models of a formula."""

import numpy as np

from satl0.engines.table import ENGINES, Engine
from satl0.engines.task import Task
from satl0.solving.request import Request


def lister_for(request: Request) -> Engine | None:
    """None if the options rule out every lister, so that each model takes a race."""
    if is_exact_cover(request):
        return ENGINES["search"]
    options = request.options
    return ENGINES["cdcl"] if options.method in (None, "cdcl") and not options.no_cdcl else None


def is_exact_cover(request: Request) -> bool:
    """Whether exhaustive search may and should go through the models, in place of CDCL."""
    options, task = request.options, request.task
    if options.method not in (None, "search") or ENGINES["search"].missing:
        return False
    if len(request.distinct_on) < len(task.formula.used):
        return False
    if not (options.method or options.no_cdcl or _is_mostly_exactly_one(task)):
        return False
    return task.cover is not None


def _is_mostly_exactly_one(task: Task) -> bool:
    """Any CNF can be forced into a cover, but the search is then blind to what CDCL learns."""
    rows = task.structured.exactly_one
    outside = len(np.setdiff1d(task.formula.used, np.abs(rows.literals)))
    return len(rows) > max(outside, task.features.long_clauses)
