"""Exhaustive search for exact covers: one of them, or all.

For one cover, two searches take turns. The first goes through the whole tree once, so it ends. The
second *hunts*: it restarts often, and branches on the items that have caused dead ends, so that one
bad choice near the root doesn't hold it for long. A cover with multiplicities has only the first.
"""

from collections.abc import Generator, Iterator
from random import Random

from satl0.base.arrays import Array
from satl0.cover.layout import Layout
from satl0.cover.tree_kernel import Memo, Tree
from satl0.cover.trees import AnyLayout, layout_for, tree_for
from satl0.proof.finding import Lister, found_model, gave_up, refuted
from satl0.runtime.turns import SLICE
from satl0.schedule.task import Search, Task

_WORK_IN_A_SLICE = 20_000_000  # in rough processor cycles
_DEAD_END_BYTES = 1 << 24  # for the memo of sub-problems that have no cover
_SHORTEST_HUNT = 300_000  # work: a few dozen dead ends in a Sudoku of 25 x 25
_HUNT_PER_ENTRY = 20  # and on top, so that in a large problem a hunt can reach the bottom
_MOST_COVERS = 1 << 12  # in a batch
_MOST_OPTIONS = 1 << 18  # in a batch


def search(task: Task) -> Search:
    if (form := task.cover) is None:
        return gave_up("the search needs an exact-cover problem")
    task.deadline.check()
    layout = layout_for(form.cover)
    searches = [_whole_tree(layout)]
    if isinstance(layout, Layout):
        searches.append(_hunt(layout, task.seed))
    try:
        while True:
            for one in searches:
                next(one)
                yield SLICE
    except StopIteration as end:
        return refuted(None) if end.value is None else found_model(form.true_variables(end.value))


# Yields after each slice. Returns the options of a cover, or None if there is none.
_CoverSearch = Generator[None, None, Array | None]


def _whole_tree(layout: AnyLayout) -> _CoverSearch:
    tree = tree_for(layout, Memo(layout, 1, _DEAD_END_BYTES))
    while True:
        chosen, _ = tree.list(_WORK_IN_A_SLICE, 1, 0)
        if tree.total or tree.exhausted:
            return chosen if tree.total else None
        yield


def _hunt(layout: Layout, seed: int) -> _CoverSearch:
    tree = Tree(layout, hunts=True, seed=Random(seed).getrandbits(64))
    shortest, lengths = _SHORTEST_HUNT + _HUNT_PER_ENTRY * len(layout.item), _luby()
    slice_end, hunt_end = _WORK_IN_A_SLICE, 0
    while True:
        if tree.work >= slice_end:
            yield
            slice_end = tree.work + _WORK_IN_A_SLICE
        if tree.work >= hunt_end:
            tree.start()
            hunt_end = tree.work + shortest * next(lengths)
        chosen, _ = tree.list(max(0, min(slice_end, hunt_end) - tree.work), 1, 0)
        if tree.total or tree.exhausted:
            return chosen if tree.total else None


def _luby() -> Iterator[int]:
    """1, 1, 2, 1, 1, 2, 4, ...: each length of run gets the same share of the work."""
    run, length = 1, 1
    while True:
        yield length
        run, length = (run + 1, 1) if run & -run == length else (run, 2 * length)


def each_cover(task: Task, distinct_on: Array) -> Lister:
    """The variables outside `distinct_on` must follow from those in it. The first batch has one."""
    form = task.cover
    assert form is not None
    layout = layout_for(form.cover)
    tree, covers = tree_for(layout, Memo(layout, 1, _DEAD_END_BYTES)), 1
    while not tree.exhausted:
        chosen, starts = tree.list(_WORK_IN_A_SLICE, covers, _MOST_OPTIONS)
        if len(starts) > 1:
            yield form.models(chosen, starts)
            covers = min(2 * covers, _MOST_COVERS)
        else:
            yield SLICE
    return refuted(None)
