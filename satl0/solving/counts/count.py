"""`satl0.count`: how many models a formula has."""

from collections.abc import Iterable, Iterator

from satl0.base.errors import InputError
from satl0.formula.formula import Formula, FormulaLike, as_formula
from satl0.runtime.deadline import Deadline, require_seconds
from satl0.solving.counts.result import Count
from satl0.solving.counts.tally import Tally
from satl0.solving.options import Options
from satl0.solving.request import Request


def count(
    formula: FormulaLike,
    *,
    project: Iterable[int] | str | None = None,
    assume: Iterable[int] = (),
    time: float | None = None,
    jobs: int | None = None,
) -> Count:
    """The number of models, or of those that differ on the variables of `project`.

    By default it follows the projection and the multiplier of the formula's file, if it has them.
    A file with weights is refused. Each counted variable that occurs nowhere doubles the count.

    Nobody checks a count, not even one of 0: `solve` gives a checked UNSAT. If `time` runs out, the
    result is not `complete`, and its `count` is a lower bound.

    A list of lists is read as clauses. To count exact covers, call `covers(options).count()`.
    """
    if isinstance(formula, Iterator) and hasattr(formula, "complete"):
        raise InputError("these are models or covers, not clauses: call their own .count()")
    deadline = Deadline.after(require_seconds(time))
    formula = as_formula(formula)
    options = count_options(formula, project, assume, time, jobs)
    return Tally.as_the_file_asks(Request(formula, options, deadline)).finish()


def count_options(
    formula: Formula,
    project: Iterable[int] | str | None,
    assume: Iterable[int],
    time: float | None,
    jobs: int | None,
) -> Options:
    if project is None:
        formula.count_terms.require_clear_projection()
        project = formula.shown
    return listing_options(project, assume, time, jobs)


def listing_options(
    project: Iterable[int] | str | None, assume: Iterable[int], time: float | None, jobs: int | None
) -> Options:
    """Those under which a count goes through the models."""
    return Options(
        models="all", project=project, assume=assume, time=time, jobs=jobs, no_confirm=True
    )
