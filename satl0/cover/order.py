"""Prepare an exact-cover problem for counting: split it into parts, and order each part's items.

The search breaks ties by the order of the items. In a good order, many branches lead to the same
sub-problem, which the memo then knows. With this step, a board's cells may be listed in any order.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from satl0.base.arrays import grouped
from satl0.cover.front import mean_front
from satl0.cover.layout import Layout, lay_out
from satl0.cover.order_kernel import Sweep, parts
from satl0.cover.problem import Cover

_MOST_NEIGHBOUR_VISITS = 50_000_000  # in one sweep; ordering takes five, at a nanosecond a visit
# The problem's own order often holds its author's knowledge, so another must be clearly narrower.
_CLEARLY_NARROWER = 0.9
_FRONTS_IN_A_LONG_PROBLEM = 10  # its primary items, as a multiple of the mean front


def independent_parts(cover: Cover) -> Iterator[Cover]:
    """Problems that share no item, and whose counts multiply to this one's. Small ones first."""
    part = parts(cover.starts, cover.item, cover.items)
    # A part is named by its lowest item. If that is secondary, no option names it.
    names = np.unique(part[: cover.primary])
    if len(names) <= 1:
        yield cover
        return
    widths, option_part = np.diff(cover.starts), part[cover.item[cover.starts[:-1]]]
    items, options, entries = (
        list(grouped(labels, cover.items)) for labels in (part, option_part, part[cover.item])
    )
    for name in sorted(names, key=lambda name: len(options[name])):
        primary, bounds = int(np.searchsorted(items[name], cover.primary)), cover.multiplicities
        yield Cover(
            primary=primary,
            items=len(items[name]),
            starts=np.append(0, widths[options[name]].cumsum()),
            item=np.searchsorted(items[name], cover.item[entries[name]]).astype(np.int32),
            colour=cover.colour[entries[name]],
            multiplicities=None if bounds is None else bounds[items[name][:primary]],
        )


def lay_out_narrowly(cover: Cover) -> Layout:
    """With the primary items renumbered, if that narrows the front: ties go to the first item."""
    layout = lay_out(cover)
    if _is_too_large_to_sweep(cover, layout):
        return layout
    given, place = np.arange(cover.primary), np.argsort(Sweep(layout).narrow_order())
    if mean_front(cover, place) >= _CLEARLY_NARROWER * mean_front(cover, given):
        return layout
    number = np.arange(cover.items, dtype=np.int32)
    number[given] = place
    return lay_out(replace(cover, item=number[cover.item]))


def may_be_long_and_narrow(cover: Cover, layout: Layout) -> bool:
    """Like a strip, and unlike a square board. `layout` is from `lay_out_narrowly`."""
    if _is_too_large_to_sweep(cover, layout):
        return True
    front = mean_front(replace(cover, item=layout.item), np.arange(cover.primary))
    return cover.primary >= _FRONTS_IN_A_LONG_PROBLEM * front


def _is_too_large_to_sweep(cover: Cover, layout: Layout) -> bool:
    widths = np.diff(cover.starts)
    return not layout.option_rows.size or int(widths @ widths) > _MOST_NEIGHBOUR_VISITS
