"""Exhaustive search for exact covers: one of them, all of them, or their number."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from satl0.algebra.cover import Cover
from satl0.algebra.cover_layout import lay_out
from satl0.algebra.cover_tree_kernel import Memo, Tree
from satl0.base.deadline import Deadline
from satl0.checker.evidence import found_model, gave_up, refuted
from satl0.engines.task import SLICE, Search, Task
from satl0.formula.rows import Rows

if TYPE_CHECKING:
    from satl0.reduction.cover import CoverForm

_WORK_IN_A_SLICE = 25_000_000  # in rough processor cycles
_DEAD_END_BYTES = 1 << 24  # for the memo of sub-problems that have no cover
_MOST_COVERS = 1 << 12  # in a batch
_MOST_OPTIONS = 1 << 18  # in a batch


def search(task: Task) -> Search:
    if (form := task.cover) is None:
        return gave_up("the search needs an exact-cover problem")
    layout = lay_out(form.cover)
    tree = Tree(layout, Memo(layout, 1, _DEAD_END_BYTES))
    while True:
        chosen, starts = tree.list(_WORK_IN_A_SLICE, 1, 0)
        if len(starts) > 1:
            return found_model(form.true_variables(chosen))
        if tree.exhausted:
            return refuted(None)
        yield SLICE


def cover_batches(form: "CoverForm", deadline: Deadline) -> Iterator[Rows]:
    """All models, each a row of its true variables. No batch is empty, and the first has one."""
    layout = lay_out(form.cover)
    tree, covers = Tree(layout, Memo(layout, 1, _DEAD_END_BYTES)), 1
    while not tree.exhausted:
        deadline.check()
        chosen, starts = tree.list(_WORK_IN_A_SLICE, covers, _MOST_OPTIONS)
        if len(starts) > 1:
            variables = form.variable[chosen]
            yield Rows(variables, starts).filter(variables != 0)
            covers = min(2 * covers, _MOST_COVERS)


def count_covers(
    cover: Cover,
    deadline: Deadline,
    jobs: int,
    on_progress: Callable[[int], object] | None = None,
) -> tuple[int, bool]:
    """The number of covers and True; or, once the deadline has passed, a lower bound and False.

    `on_progress` is given a lower bound now and then, in the caller's thread.
    """
    from satl0.algebra.cover_count import count  # its thread pool is slow to import

    return count(cover, deadline, jobs, on_progress or (lambda _: None))
