"""What each entry of an option means: an item, or an item in a colour."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from numbers import Number

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError

# Where a message points: at the option with this index, or with None at the lists of items.
Place = Callable[[int | None], str]

_LONGEST_QUOTE = 60  # characters of a name in a message
_LIST_PRIMARY = "list the `primary` items"


class BadEntry(Exception):
    def __init__(self, entry: Hashable, cause: str) -> None:
        super().__init__(cause)
        self.entry = entry


class Items:
    """Numbers the items from 0, the primary ones first, and the colours from 1.

    `spellings` are the entries of all options, each once.
    """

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
        self._spellings = set(spellings)
        self._colours: dict[Hashable, int] = {}
        if len(self._numbers) < len(self.labels):
            ((twice, _),) = Counter(self.labels).most_common(1)
            raise InputError(f"{place(None)}: the item {quoted(twice)} is listed twice")

    def meaning(self, entry: Hashable) -> tuple[int, int]:
        """The numbers of its item and its colour, which is 0 for none."""
        if entry in self._numbers:
            return self._numbers[entry], 0
        item, colour = _as_coloured(entry) or (entry, None)
        if item not in self._numbers:
            raise BadEntry(entry, f"{quoted(entry)} is not among the listed items")
        if self._numbers[item] < self.primary:
            raise _colour_on_primary(entry, item)
        if isinstance(entry, str) and not colour:
            raise BadEntry(entry, f"{quoted(entry)} has no colour after its colon")
        if not isinstance(colour, str) and (as_text := f"{item}:{colour}") in self._spellings:
            cause = f"{quoted(entry)} and {quoted(as_text)} may or may not be the same colour"
            raise BadEntry(entry, f"{cause}; write both as pairs")
        return self._numbers[item], self._colours.setdefault(colour, len(self._colours) + 1)

    def bounds(self, multiplicities: Mapping[Hashable, tuple[int, int]]) -> tuple[Array, Array]:
        """For each item, the least and the most options of a cover that may have it."""
        least = (np.arange(len(self.labels)) < self.primary).astype(np.int64)
        most = np.ones_like(least)
        for item, bounds in multiplicities.items():
            if (number := self._numbers.get(item)) is None:
                cause = f"{quoted(item)} has a multiplicity, but is no item"
                raise InputError(f"{cause}; if no option has it, {_LIST_PRIMARY}")
            if number >= self.primary:
                cause = f"the secondary item {quoted(item)} can't have a multiplicity"
                raise InputError(f"{cause}; make it primary, with 0 as its least")
            least[number], most[number] = bounds
        return least, most

    def among(self, mask: Array) -> tuple[Hashable, ...]:
        return tuple(self.labels[number] for number in np.flatnonzero(mask).tolist())


def _inferred_primary(spellings: Sequence[Hashable], secondary: set[Hashable]) -> list[Hashable]:
    """Every entry that is no secondary item, with or without a colour."""
    primary, coloured = [], []
    plain_names = {entry for entry in spellings if isinstance(entry, str)} - secondary
    as_text = set(map(str, secondary))
    for entry in spellings:
        item, _ = _as_coloured(entry) or (entry, None)
        if entry in secondary:
            continue
        if item in secondary:
            coloured.append(entry)
            continue
        # Only a string counts as a primary item with a colour. With numbers, a pair such as the
        # cell (0, 1) beside the primary piece 0 is usually just another item.
        if item is not entry and item in plain_names:
            raise _colour_on_primary(entry, item, f", or {_LIST_PRIMARY}")
        # As in "7:red" beside the number 7, or "a:b:red" beside the name "a:b".
        if isinstance(entry, str) and ":" in entry and entry.rpartition(":")[0] in as_text:
            raise _item_or_colour(entry, "write a colour as a pair (item, colour)")
        primary.append(entry)
    _require_clear_colours(coloured, {*primary, *secondary}, set(spellings))
    return primary


def _require_clear_colours(
    coloured: list[Hashable], items: set[Hashable], spellings: set[Hashable]
) -> None:
    """Refuse a pair that may as well be an item, as the cell (7, 1) may beside the piece 7.

    There are three signs that it is an item. Real colours often show one, so two are needed.
    """
    item_shapes = set(map(_shape, items))
    for entry in coloured:
        pair = _as_coloured(entry)
        assert pair is not None
        item, colour = pair
        is_shaped_like_an_item = _shape(entry) in item_shapes
        has_item_without_colour = item in spellings
        # Like the coordinates of a cell, or the two ends of an edge.
        has_like_halves = _kind(item) is _kind(colour) and (
            not isinstance(colour, str) or colour in items
        )
        if is_shaped_like_an_item + has_item_without_colour + has_like_halves >= 2:
            raise _item_or_colour(entry, "leave it out of them if it is a colour")


def _shape(entry: Hashable) -> tuple[type, ...] | None:
    """None unless the entry could be read as an item in a colour."""
    pair = _as_coloured(entry)
    return pair and (_kind(entry), *map(_kind, pair))


def _kind(value: object) -> type:
    return next((kind for kind in (Number, str, tuple) if isinstance(value, kind)), type(value))


def _as_coloured(entry: Hashable) -> tuple[Hashable, Hashable] | None:
    """The item and the colour, if the entry has the shape for them."""
    if isinstance(entry, tuple) and len(entry) == 2:
        return entry[0], entry[1]
    if isinstance(entry, str) and ":" in entry:
        item, _, colour = entry.partition(":")
        return item, colour
    return None


def _item_or_colour(entry: Hashable, if_colour: str) -> BadEntry:
    cause = f"{quoted(entry)} is ambiguous: it could be an item, or a secondary item in a colour"
    return BadEntry(entry, f"{cause}; {_LIST_PRIMARY}, and {if_colour}")


def _colour_on_primary(entry: Hashable, item: Hashable, other_remedy: str = "") -> BadEntry:
    cause = f"{quoted(entry)} gives a colour to the primary item {quoted(item)}"
    return BadEntry(entry, f"{cause}; make that item secondary{other_remedy}")


def quoted(name: Hashable) -> str:
    text = repr(name)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
