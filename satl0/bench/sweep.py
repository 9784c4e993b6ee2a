"""The satisfiable share and the median time along one numeric column of the manifest.

Instances with the same value are pooled, and those without the column are left out. An instance
counts as satisfiable once any run gave a checked model.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from satl0.base.errors import InputError
from satl0.bench.record import Outcome, Record
from satl0.bench.score import (
    OVERALL,
    VIRTUAL_BEST,
    Score,
    by_instance,
    has_model,
    is_unchecked,
    summarise,
)
from satl0.bench.text import printable


@dataclass(frozen=True)
class Step:
    """The instances that have one value in the column."""

    value: float
    satisfiable: float  # the share with a checked model
    open: float  # the share that no run decided, or whose SAT is unchecked
    scores: dict[str, Score]  # by solver


@dataclass(frozen=True)
class Sweep:
    column: str
    steps: list[Step]
    time_limit: float
    left_out: int  # instances without this column


def sweep_along(column: str, records: Sequence[Record]) -> Sweep:
    # A column describes the instance, so it holds for runs that were stored without it too.
    values = {run.instance: run.columns[column] for run in records if column in run.columns}
    if not values:
        known = ", ".join(sorted({name for run in records for name in run.columns}))
        hint = f"choose from {known}" if known else "these results have none"
        raise InputError(printable(f"the manifest has no numeric column '{column}'; {hint}"))
    groups = defaultdict(list)
    for run in records:
        if run.instance in values:
            groups[values[run.instance]].append(run)
    return Sweep(
        column,
        [_step(value, groups[value]) for value in sorted(groups)],
        time_limit=max(run.time_limit for run in records),
        left_out=len(by_instance(records)) - len(values),
    )


def _step(value: float, records: list[Record]) -> Step:
    instances = by_instance(records).values()
    overall = (score for score in summarise(records) if score.family == OVERALL)
    return Step(
        value,
        satisfiable=fmean(any(map(has_model, runs)) for runs in instances),
        open=fmean(map(_is_open, instances)),
        scores={score.solver: score for score in overall if score.solver != VIRTUAL_BEST},
    )


def _is_open(runs: list[Record]) -> bool:
    if any(map(has_model, runs)):
        return False
    return any(map(is_unchecked, runs)) or all(run.status != Outcome.UNSAT for run in runs)
