"""An exact-cover problem, given by its options and items, as a formula.

Variable i + 1 is true when option i is chosen. Each item is a row: the options that name it.
An item with a multiplicity has a row for its most, and another for its least unless that is 0.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from satl0.base.errors import InputError
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.items import BadEntry, Items, Place, quoted
from satl0.formula.multiplicities import Multiplicity, as_multiplicities
from satl0.formula.names import Names
from satl0.formula.option_lists import as_items, is_bool, option_lists
from satl0.formula.rows import Rows


def cover_formula(
    options: Any,
    primary: Iterable[Hashable] | None = None,
    secondary: Iterable[Hashable] = (),
    multiplicities: Mapping[Hashable, Any] | None = None,
) -> Formula:
    """The formula whose models are the exact covers. Its `names.options` are keys or indices.

    `options` are lists of hashable items, or a dict of such lists by name, or a 0/1 matrix, whose
    items are its column numbers. Lists of 0 and 1 are a matrix if one of them repeats a number.

    Primary items are covered exactly once; by default they are all that aren't `secondary`.
    Secondary items are covered at most once, or else by options that agree on their colour. A
    colour is written `(item, colour)` or `"item:colour"`. `multiplicities` says of some primary
    items how often they are covered instead: a number, or a pair of the least and the most.
    """
    labels = tuple(options) if isinstance(options, Mapping) else None

    def place(option: int | None) -> str:
        if option is None:
            return "the items"
        return f"option {quoted(labels[option] if labels else option)}"

    lone_tuple = secondary if isinstance(secondary, tuple) and secondary else None
    secondary = as_items(secondary, "secondary")
    primary = None if primary is None else as_items(primary, "primary")
    bounds = as_multiplicities(multiplicities)
    lists, columns = option_lists(options, place, primary)
    if lone_tuple and lone_tuple not in (primary or ()) and any(lone_tuple in o for o in lists):
        raise InputError(
            f"secondary={quoted(lone_tuple)} could be one item or several; put them in a list"
        )
    if columns is not None:
        if secondary or primary or multiplicities:
            _require_numbered_columns(options, columns)
        _require_columns([*(primary or ()), *secondary, *bounds], columns)
        if primary is None:
            primary = [*sorted(set(range(columns)).difference(secondary))]
    blocks, items, warnings = cover_blocks(lists, primary, secondary, bounds, place)
    names = Names(labels or tuple(range(len(lists))), items, bounds)
    return Formula.of_blocks(blocks, len(lists), warnings, names=names)


def cover_blocks(
    options: Sequence[Sequence[Hashable]],
    primary: Sequence[Hashable] | None,
    secondary: Sequence[Hashable],
    multiplicities: Mapping[Hashable, Multiplicity],
    place: Place,
) -> tuple[list[Block], dict[Kind, tuple[Hashable, ...]], tuple[str, ...]]:
    """The constraints, the item behind each row, and warnings."""
    entries = list(chain.from_iterable(options))
    spellings = list(dict.fromkeys(entries))  # far fewer than the entries, so Python checks them
    try:
        items = Items(primary, secondary, spellings, place)
        meanings = np.array([items.meaning(each) for each in spellings], np.int32).reshape(-1, 2)
    except BadEntry as error:
        culprit = next(index for index, option in enumerate(options) if error.entry in option)
        raise InputError(f"{place(culprit)}: {error}") from None

    spelling_number = {spelling: number for number, spelling in enumerate(spellings)}
    item, colour = meanings[np.fromiter(map(spelling_number.__getitem__, entries), np.int64)].T
    widths = np.fromiter(map(len, options), np.int64)
    if not widths.all():
        raise InputError(f"{place(int(widths.argmin()))}: it is empty; leave it out")
    variable = np.repeat(np.arange(1, len(options) + 1), widths)

    # Knuth's programs ignore an option without a primary item. Here it keeps its number.
    is_idle = np.bincount(variable[item < items.primary], minlength=len(options) + 1)[1:] == 0
    idle = np.flatnonzero(is_idle)

    by_item = np.argsort(item, kind="stable")
    item, colour, variable = item[by_item], colour[by_item], variable[by_item]
    if len(repeats := np.flatnonzero((np.diff(item) == 0) & (np.diff(variable) == 0))):
        first = repeats[variable[repeats].argmin()]
        name = quoted(items.labels[item[first]])
        raise InputError(f"{place(int(variable[first]) - 1)}: the item {name} occurs twice")
    rows = Rows.from_widths(variable, np.bincount(item, minlength=len(items.labels)))

    least, most = items.bounds(multiplicities)
    is_exact = (least == 1) & (most == 1)
    is_coloured = rows.count(colour != 0) > 0
    has_most, has_least = ~is_exact & ~is_coloured, ~is_exact & (least > 0)
    # At least k of n options are chosen if at most n - k are not.
    at_least = Rows(-rows.literals, rows.starts).select(has_least)
    blocks = [
        Block(Kind.EXACTLY_ONE, rows.select(is_exact)),
        Block(Kind.AT_MOST, rows.select(has_most), most[has_most]),
        Block(Kind.AT_MOST, at_least, np.maximum(at_least.widths - least[has_least], -1)),
        Block(Kind.COLOURED, rows.select(is_coloured), colours=colour[is_coloured[item]]),
        Block(Kind.CLAUSE, Rows.from_table(-(idle[:, None] + 1))),
    ]
    labels = {
        Kind.EXACTLY_ONE: items.among(is_exact),
        Kind.AT_MOST: items.among(has_most) + items.among(has_least),
        Kind.COLOURED: items.among(is_coloured),
    }

    warnings = []
    if len(short := np.flatnonzero(rows.widths < least)):
        name, found = quoted(items.labels[short[0]]), rows.widths[short[0]]
        cause = f"too few options have the primary item {name}"
        cause = cause if found else f"no option has the primary item {name}"
        warnings.append(f"{place(None)}: {cause}, so no cover exists{_and_others(len(short))}")
    if len(idle):
        cause = "an option without a primary item is never chosen"
        warnings.append(f"{place(int(idle[0]))}: {cause}{_and_others(len(idle))}")
    return blocks, labels, tuple(warnings)


def _require_numbered_columns(matrix: Any, columns: int) -> None:
    """A data frame's columns have labels, which a number in `secondary` might stand for."""
    if list(getattr(matrix, "columns", range(columns))) != list(range(columns)):
        raise InputError(
            "the items of a matrix are its column numbers, not its labels; pass .to_numpy()"
        )


def _require_columns(items: list[Hashable], columns: int) -> None:
    numbers = set(range(columns))
    for item in items:
        if item not in numbers or is_bool(item):  # a mask would pass for 0, 1
            cause = f"the items of this matrix are its column numbers, 0 to {columns - 1}"
            raise InputError(f"{cause}, and {quoted(item)} is none of them")


def _and_others(count: int) -> str:
    return f" (the first of {count:,})" if count > 1 else ""
