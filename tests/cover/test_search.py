"""The search for exact covers, against plain recursion, xcover and known numbers."""

import threading
from itertools import combinations, pairwise, product
from math import factorial
from random import Random

import numpy as np
import pytest

pytest.importorskip("satl0.cover.tree_kernel", reason="no compiler")

from types import SimpleNamespace

from satl0.cover.tree_kernel import WHOLE, Memo, Tree

from satl0.base.status import Status
from satl0.cover import count as cover_count
from satl0.cover import layout as cover_layout
from satl0.cover.count import count_covers
from satl0.cover.form import CoverForm
from satl0.cover.front import count_along_the_front
from satl0.cover.layout import lay_out
from satl0.cover.problem import Cover
from satl0.engines.search import _hunt, each_cover
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.deadline import NEVER, Deadline
from satl0.schedule.task import Task
from tests.helpers import raced


def cover_of(primary, options, items=None):
    """Each option maps its items to their colours, or is a list of items without any."""
    options = [o if isinstance(o, dict) else dict.fromkeys(o, 0) for o in options]
    item = np.array([i for option in options for i in option], np.int32)
    colour = np.array([c for option in options for c in option.values()], np.int32)
    starts = np.cumsum([0, *map(len, options)])
    return Cover(primary, items or max(primary, item.max(initial=-1) + 1), starts, item, colour)


def options_of(cover):
    entries = list(zip(cover.item.tolist(), cover.colour.tolist(), strict=True))
    return [dict(entries[start:end]) for start, end in pairwise(cover.starts)]


def agree(one, other):
    return all(one[item] and one[item] == other[item] for item in one.keys() & other.keys())


def plain_covers(cover):
    options = options_of(cover)

    def extend(uncovered, live):
        if not uncovered:
            yield ()
            return
        for o in (o for o in live if min(uncovered) in options[o]):
            rest = [p for p in live if agree(options[o], options[p])]
            yield from ((o, *more) for more in extend(uncovered - options[o].keys(), rest))

    return sorted(sorted(c) for c in extend(set(range(cover.primary)), range(len(options))))


def random_cover(seed, most_primary=7, most_options=30, widths=(1, 3)):
    rng = Random(seed)
    primary, secondary = rng.randint(widths[1], most_primary), rng.choice([0, 2, 5, 70])
    colours = rng.choice([[0], [0, 1, 2], [1, 2], range(40)])
    options = []
    for _ in range(rng.randint(most_options // 4, most_options)):
        option = dict.fromkeys(rng.sample(range(primary), rng.randint(*widths)), 0)
        for item in rng.sample(range(secondary), min(secondary, rng.randint(0, 3))):
            option[primary + item] = rng.choice(colours)
        options.append(dict(rng.sample(list(option.items()), len(option))))
    return cover_of(primary, options, primary + secondary)


def wide_cover(seed):
    """With enough options for tables of many widths."""
    return random_cover(seed, most_primary=18, most_options=900, widths=(4, 6))


def queens(n):
    squares = product(range(n), repeat=2)
    return cover_of(2 * n, [[r, n + c, 2 * n + r + c, 5 * n + r - c] for r, c in squares])


def dominoes(height, width, seed=None, without=()):
    cells = [cell for cell in product(range(height), range(width)) if cell not in without]
    if seed is not None:
        Random(seed).shuffle(cells)
    number = {cell: k for k, cell in enumerate(cells)}
    pairs = [((r, c), other) for r, c in cells for other in ((r + 1, c), (r, c + 1))]
    return cover_of(len(cells), [[number[a], number[b]] for a, b in pairs if b in number])


def partitions(n):
    return cover_of(n, [s for size in range(n) for s in combinations(range(n), size + 1)])


def as_form(cover):
    return CoverForm(cover, np.arange(1, cover.options + 1, dtype=np.int32), np.empty(0, int))


def batches_of(cover):
    steps = each_cover(SimpleNamespace(cover=as_form(cover)), None)
    return [step for step in steps if isinstance(step, Rows)]


def listed(cover):
    batches = batches_of(cover)
    return sorted(sorted(v - 1 for v in row) for batch in batches for row in batch)


def total(tree):
    while not tree.exhausted:
        tree.run(10**7)
    return tree.total


def finding(cover):
    rows = [(cover.option_of_entry[cover.item == item] + 1).tolist() for item in range(cover.items)]
    formula = Formula.of_blocks([Block(Kind.EXACTLY_ONE, Rows.of(rows))])
    return raced(Task(formula), "search")


def test_listing_counting_and_hunting_agree_with_plain_recursion():
    sizes = set()
    for seed in range(250):
        cover = random_cover(seed)
        expected = plain_covers(cover)
        assert listed(cover) == expected, seed
        assert count_covers(cover, NEVER, 1) == (len(expected), True), seed
        with pytest.raises(StopIteration) as end:
            next(_hunt(lay_out(cover), seed))
        chosen = end.value.value
        assert sorted(chosen) in expected if expected else chosen is None
        assert total(Tree(lay_out(cover), hunts=True, seed=seed)) == len(expected), seed
        sizes.add(len(expected))
    assert 0 in sizes and max(sizes) > 100


@pytest.mark.parametrize("seed", range(24))
def test_tables_memo_and_instruction_set_leave_the_count_as_it_is(seed, monkeypatch):
    layout = lay_out(wide_cover(seed))
    counts = {
        total(Tree(layout)),
        total(Tree(layout, Memo(layout, 1, 1 << 20))),
        total(Tree(layout, Memo(layout, 3, 500), portable=True)),
    }
    monkeypatch.setattr(cover_layout, "_MOST_STATE_WORDS", 0)
    assert counts == {total(Tree(lay_out(wide_cover(seed))))}  # on the lists alone


@pytest.mark.parametrize("cover", [*map(wide_cover, range(8)), dominoes(6, 6), queens(8)])
def test_shares_add_up_to_the_whole(cover):
    layout, rng = lay_out(cover), Random(0)
    tree, shares = Tree(layout, Memo(layout, 1, 1 << 20)), [WHOLE]
    while shares:
        tree.start(shares.pop(rng.randrange(len(shares))))
        while not tree.exhausted:
            tree.run(rng.randint(1, 5000))
            if rng.random() < 0.1 and (share := tree.give_away()):
                shares.append(share)
    assert tree.total == total(Tree(layout))


def test_a_share_may_lie_below_a_long_path():
    forced = [[item] for item in range(8, 2000)]
    layout = lay_out(cover_of(2000, [[a, 4 + b] for a, b in product(range(4), repeat=2)] + forced))
    tree, other = Tree(layout), Tree(layout)
    while not (share := tree.give_away()):
        tree.run(1)
    other.start(share)
    assert total(tree) + total(other) == factorial(4)


def test_counts_agree_with_xcover(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # compiling takes far longer than these searches
    xcover = pytest.importorskip("xcover")
    for seed in range(25):
        cover = random_cover(seed, most_primary=9, most_options=50, widths=(2, 3))
        options = [[f"{i}:{c}" if c else f"{i}" for i, c in o.items()] for o in options_of(cover)]
        names = list(map(str, range(cover.items)))
        theirs = xcover.covers(options, names[: cover.primary], names[cover.primary :], True)
        assert count_covers(cover, NEVER, 2) == (sum(1 for _ in theirs), True), seed


def fibonacci(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


KNOWN = {
    "no items": (lambda: cover_of(0, []), 1),
    "no options": (lambda: cover_of(2, []), 0),
    "11 queens": (lambda: queens(11), 2680),
    "Bell(12)": (lambda: partitions(12), 4_213_597),
    "12 x 12 dominoes": (lambda: dominoes(12, 12), 53_060_477_521_960_000),
    "the same, shuffled": (lambda: dominoes(12, 12, seed=1), 53_060_477_521_960_000),
    "a strip, with 694 bits": (lambda: dominoes(2, 1000), fibonacci(1001)),
    "permutations": (
        lambda: cover_of(28, [[a, 14 + b] for a, b in product(range(14), repeat=2)]),
        factorial(14),
    ),
    "independent parts": (lambda: cover_of(200, [[item] for item in range(200)] * 3), 3**200),
    "two hard parts": (
        lambda: dominoes(25, 12, without={(12, c) for c in range(12)}),
        53_060_477_521_960_000**2,
    ),
}


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("name", KNOWN)
def test_known_numbers(name, jobs):
    make, number = KNOWN[name]
    assert count_covers(make(), NEVER, jobs) == (number, True)


def along_the_front(cover):
    turns = count_along_the_front(cover)
    try:
        while True:
            next(turns)
    except StopIteration as end:
        return end.value


def test_the_count_along_the_front_agrees_with_plain_recursion():
    for seed in range(250):
        cover = random_cover(seed)
        assert along_the_front(cover) == len(plain_covers(cover)), seed


def test_a_wide_front_is_left_to_the_search():
    permutations = [[a, 18 + b] for a, b in product(range(18), repeat=2)]
    with_a_tail = cover_of(2036, permutations + list(pairwise(range(35, 2036))))
    assert along_the_front(with_a_tail) is None
    assert count_covers(with_a_tail, NEVER, 2) == (factorial(18), True)


def strip(cells, seed=None):
    """Tiled by single cells and dominoes."""
    order = list(range(cells))
    if seed is not None:
        Random(seed).shuffle(order)
    return cover_of(cells, [*([cell] for cell in order), *pairwise(order)])


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("seed", [None, 1])
def test_a_long_strip_is_counted_in_any_order(seed, jobs):
    assert count_covers(strip(30_000, seed), Deadline.after(60), jobs) == (fibonacci(30_001), True)


def test_a_short_strip_with_pieces_that_reach_far_is_counted():
    rng, cells = Random(1), 800
    pieces = [rng.sample(range(first, first + 9), 3) for first in [*range(cells - 8)] * 3]
    cover = cover_of(cells, [*([cell] for cell in range(cells)), *pieces])
    assert count_covers(cover, Deadline.after(60), 1) == (along_the_front(cover), True)


def test_secondary_items_leave_the_front():
    def kings(height, width):
        """A cell is empty, or has a king, who takes its four corners."""
        cells, options = height * width, []
        for cell, (r, c) in enumerate(product(range(height), range(width))):
            corners = [cells + (r + a) * (width + 1) + c + b for a in (0, 1) for b in (0, 1)]
            options += [[cell], [cell, *corners]]
        return cover_of(cells, options)

    assert count_covers(kings(10, 30), Deadline.after(10), 1) == (
        along_the_front(kings(30, 10)),
        True,
    )


def test_an_item_that_spans_a_strip_keeps_it_narrow():
    cells = list(range(1, 20_000))
    Random(0).shuffle(cells)
    one_hole = cover_of(20_000, [*([0, cell] for cell in cells), *pairwise(cells)])
    assert along_the_front(one_hole) == 10_000


def test_threads_can_share_a_memo_that_is_too_small(monkeypatch):
    monkeypatch.setattr(cover_count, "MEMO_BYTES", 1 << 15)
    monkeypatch.setattr(cover_count, "_SLICE_WORK", 100_000)
    assert count_covers(dominoes(10, 10), NEVER, 4) == (258_584_046_368, True)


def test_an_unfinished_count_is_a_lower_bound():
    found, finished = count_covers(queens(17), Deadline.after(0.2), 2)
    assert not finished and 0 <= found < 95_815_104


def test_an_interrupt_stops_the_threads():
    def interrupt(found):
        if found:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        count_covers(queens(20), NEVER, 2, on_progress=interrupt)
    assert set(threading.enumerate()) <= before


def test_batches_start_with_one_cover_and_stay_bounded():
    sizes = [len(batch) for batch in batches_of(partitions(10))]
    assert sizes[0] == 1 and sum(sizes) == 115_975 and max(sizes) < 10_000


def test_a_deep_search_needs_no_call_stack():
    chain = cover_of(30_000, [[item, item + 1] for item in range(29_999)])
    assert listed(chain) == [list(range(0, 30_000, 2))]


def test_the_engine_finds_a_tiling():
    cover = dominoes(9, 10)
    options, found = options_of(cover), finding(cover)
    covered = [item for v in found.evidence.true_variables for item in options[v - 1]]
    assert found.found_by == "search" and sorted(covered) == list(range(90))


def test_the_engine_exhausts_a_mutilated_chessboard():
    found = finding(dominoes(12, 12, without={(0, 0), (11, 11)}))
    assert (found.status, found.evidence, found.exhaustive) == (Status.UNSAT, None, True)
