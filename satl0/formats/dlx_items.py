"""The first line of a DLX file: the primary items, a bar, and the secondary items.

A primary item may follow its multiplicity, with no space: `2|item` is covered exactly twice, and
`2:3|item` two or three times. The least may be 0. A multiplicity on a secondary item, one with its
least above its most, and miniexact's spelling `item:2;3` are errors.
"""

import re
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple

from satl0.base.errors import InputError
from satl0.formats.foreign import shortened
from satl0.formula.multiplicities import Multiplicity, multiplicity

_WITH_MULTIPLICITY = re.compile(r"(?:(?P<least>[0-9]+):)?(?P<most>[0-9]+)\|(?P<item>\S+)")
_AS_IN_MINIEXACT = re.compile(r"([^:]+):([0-9]+);([0-9]+)")
_ONCE = Multiplicity(1, 1)


class ItemLine(NamedTuple):
    primary: Sequence[str]
    secondary: Sequence[str] = ()
    multiplicities: Mapping[Hashable, Multiplicity] = MappingProxyType({})

    @property
    def text(self) -> str:
        words = [_word(item, self.multiplicities.get(item, _ONCE)) for item in self.primary]
        return " ".join([*words, "|", *self.secondary] if self.secondary else words)


def read_item_line(words: list[str], place: str) -> ItemLine:
    """`place` names the line in errors."""
    names = without_multiplicities(words)
    primary, _, secondary = names.partition("|")
    marked = [word for word in words if "|" in word or ":" in word]  # the others are plain names
    if cause := _fault(marked, names):
        raise InputError(f"{place}: {cause}")
    multiplicities: dict[Hashable, Multiplicity] = {}
    is_secondary = False
    for word in marked:
        if not (found := _WITH_MULTIPLICITY.fullmatch(word)):
            is_secondary |= "|" in word
            continue
        whose = f"{place}: {shortened(word)!r}"
        if is_secondary:
            cause = "gives a multiplicity to a secondary item; make it primary, with 0 as its least"
            raise InputError(f"{whose} {cause}")
        # Unlike `int`, Decimal reads any number of digits.
        least, most = (int(Decimal(found[bound] or found["most"])) for bound in ("least", "most"))
        multiplicities[found["item"]] = multiplicity(least, most, whose)
    return ItemLine(primary.split(), secondary.split(), multiplicities)


def without_multiplicities(words: list[str]) -> str:
    return " ".join(
        found["item"] if (found := _WITH_MULTIPLICITY.fullmatch(word)) else word for word in words
    )


def bad_multiplicity(text: str) -> str:
    forms = "'2|item' or '2:3|item', with whole numbers and no space"
    return f"cannot read {shortened(text)!r}; a multiplicity is written {forms}"


def _fault(words: list[str], names: str) -> str | None:
    for word in words:
        if found := _AS_IN_MINIEXACT.fullmatch(word):
            quote, ours = shortened(word), shortened(found.expand(r"\2:\3|\1"))
            return f"{quote!r} is a multiplicity as miniexact writes it; write {ours!r}"
        name = without_multiplicities([word])
        has_two_bars = name != word and "|" in name
        if has_two_bars or ("|" in name and ":" in name):
            return bad_multiplicity(word)
    if names.count("|") > 1:
        return "a second '|'; one stands between the primary and the secondary items"
    if ":" in names:
        return "the first line lists the items, and an item's name can't hold ':'"
    return None


def _word(item: str, bounds: Multiplicity) -> str:
    if bounds == _ONCE:
        return item
    least, most = bounds
    return f"{most}|{item}" if least == most else f"{least}:{most}|{item}"
