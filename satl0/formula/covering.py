"""An exact-cover problem, given by its options and items, as a formula.

Variable i + 1 is true when option i is chosen. Each item is a row: the options that name it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.names import Names
from satl0.formula.option_lists import as_items, option_lists
from satl0.formula.rows import Rows

# Where a message points: at the option with this index, or with None at the lists of items.
Place = Callable[[int | None], str]

_LONGEST_QUOTE = 60  # characters of a name in a message


def cover_formula(
    options: Any, primary: Iterable[Hashable] | None = None, secondary: Iterable[Hashable] = ()
) -> Formula:
    """The formula whose models are the exact covers. Its `names.options` are keys or indices.

    `options` are lists of hashable items, or a dict of such lists by name, or a 0/1 matrix, whose
    items are its column numbers. Lists of 0 and 1 are a matrix if one of them repeats a number.

    Primary items are covered exactly once; by default they are all that aren't `secondary`.
    Secondary items are covered at most once, or else by options that agree on their colour. A
    colour is written `(item, colour)` or `"item:colour"`.
    """
    labels = tuple(options) if isinstance(options, Mapping) else None

    def place(option: int | None) -> str:
        if option is None:
            return "the items"
        return f"option {_quoted(labels[option] if labels else option)}"

    secondary = as_items(secondary, "secondary")
    primary = None if primary is None else as_items(primary, "primary")
    lists, columns = option_lists(options, place, items_are_listed=primary is not None)
    if columns is not None:
        primary = _primary_columns(columns, primary, secondary)
    blocks, items, warnings = cover_blocks(lists, primary, secondary, place)
    names = Names(labels or tuple(range(len(lists))), items)
    return Formula.of_blocks(blocks, len(lists), warnings, names=names)


def cover_blocks(
    options: Sequence[Sequence[Hashable]],
    primary: Sequence[Hashable] | None,
    secondary: Sequence[Hashable],
    place: Place,
) -> tuple[list[Block], dict[Kind, tuple[Hashable, ...]], tuple[str, ...]]:
    """The constraints, the item behind each row, and warnings."""
    entries = list(chain.from_iterable(options))
    spellings = list(dict.fromkeys(entries))  # few, so that each can be judged at leisure
    try:
        items = _Items(primary, secondary, spellings, place)
        meanings = np.array([items.meaning(each) for each in spellings], np.int32).reshape(-1, 2)
    except _BadEntry as error:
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
        name = _quoted(items.labels[item[first]])
        raise InputError(f"{place(int(variable[first]) - 1)}: the item {name} occurs twice")
    rows = Rows.from_widths(variable, np.bincount(item, minlength=len(items.labels)))

    is_primary = np.arange(len(rows)) < items.primary
    is_coloured = rows.count(colour != 0) > 0
    is_plain = ~is_primary & ~is_coloured
    blocks = [
        Block(Kind.EXACTLY_ONE, rows.select(is_primary)),
        Block(Kind.AT_MOST, rows.select(is_plain), np.ones(is_plain.sum(), np.int64)),
        Block(Kind.COLOURED, rows.select(is_coloured), colours=colour[is_coloured[item]]),
        Block(Kind.CLAUSE, Rows.from_table(-(idle[:, None] + 1))),
    ]
    masks = {Kind.EXACTLY_ONE: is_primary, Kind.AT_MOST: is_plain, Kind.COLOURED: is_coloured}
    labels = {kind: items.among(mask) for kind, mask in masks.items()}

    warnings = []
    if uncovered := items.among(is_primary & (rows.widths == 0)):
        cause = f"no option has the primary item {_quoted(uncovered[0])}, so no cover exists"
        warnings.append(f"{place(None)}: {cause}{_and_others(len(uncovered))}")
    if len(idle):
        cause = "an option without a primary item is never chosen"
        warnings.append(f"{place(int(idle[0]))}: {cause}{_and_others(len(idle))}")
    return blocks, labels, tuple(warnings)


class _BadEntry(Exception):
    def __init__(self, entry: Hashable, cause: str) -> None:
        super().__init__(cause)
        self.entry = entry


class _Items:
    """Numbers the items from 0, the primary ones first, and the colours from 1."""

    def __init__(
        self,
        primary: Sequence[Hashable] | None,
        secondary: Sequence[Hashable],
        spellings: Sequence[Hashable],
        place: Place,
    ) -> None:
        if primary is None:
            primary = _inferred_primary(spellings, set(secondary))
        self.primary = len(primary)
        self.labels = (*primary, *secondary)
        self._numbers = {label: number for number, label in enumerate(self.labels)}
        self._colours: dict[Hashable, int] = {}
        if len(self._numbers) < len(self.labels):
            ((twice, _),) = Counter(self.labels).most_common(1)
            raise InputError(f"{place(None)}: the item {_quoted(twice)} is listed twice")

    def meaning(self, entry: Hashable) -> tuple[int, int]:
        """The numbers of its item and its colour, which is 0 for none."""
        if entry in self._numbers:
            return self._numbers[entry], 0
        item, colour = _as_coloured(entry) or (entry, None)
        if item not in self._numbers:
            raise _BadEntry(entry, f"{_quoted(entry)} is not among the listed items")
        if self._numbers[item] < self.primary:
            raise _colour_on_primary(entry, item)
        if isinstance(entry, str) and not colour:
            raise _BadEntry(entry, f"{_quoted(entry)} has no colour after its colon")
        return self._numbers[item], self._colours.setdefault(colour, len(self._colours) + 1)

    def among(self, mask: Array) -> tuple[Hashable, ...]:
        return tuple(self.labels[number] for number in np.flatnonzero(mask).tolist())


def _inferred_primary(spellings: Sequence[Hashable], secondary: set[Hashable]) -> list[Hashable]:
    """Every entry that is no secondary item, with or without a colour."""
    primary = []
    plain_names = {entry for entry in spellings if isinstance(entry, str)} - secondary
    for entry in spellings:
        item, _ = _as_coloured(entry) or (entry, None)
        if entry in secondary or item in secondary:
            continue
        # Only names are suspect: the cell (0, 1) beside the piece 0 is quite usual.
        if item is not entry and item in plain_names:
            raise _colour_on_primary(entry, item, ", or list the `primary` items")
        primary.append(entry)
    return primary


def _as_coloured(entry: Hashable) -> tuple[Hashable, Hashable] | None:
    """The item and the colour, if the entry has the shape for them."""
    if isinstance(entry, tuple) and len(entry) == 2:
        return entry[0], entry[1]
    if isinstance(entry, str) and ":" in entry:
        item, _, colour = entry.partition(":")
        return item, colour
    return None


def _colour_on_primary(entry: Hashable, item: Hashable, other_remedy: str = "") -> _BadEntry:
    cause = f"{_quoted(entry)} gives a colour to the primary item {_quoted(item)}"
    return _BadEntry(entry, f"{cause}; make that item secondary{other_remedy}")


def _primary_columns(
    columns: int, primary: list[Hashable] | None, secondary: list[Hashable]
) -> list[Hashable]:
    numbers = set(range(columns))
    for item in [*(primary or ()), *secondary]:
        if item not in numbers:
            cause = f"the items of this matrix are its column numbers, 0 to {columns - 1}"
            raise InputError(f"{cause}, and {_quoted(item)} is none of them")
    return [*sorted(numbers.difference(secondary))] if primary is None else primary


def _and_others(count: int) -> str:
    return f" (the first of {count:,})" if count > 1 else ""


def _quoted(name: Hashable) -> str:
    text = repr(name)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
