"""Write Knuth's DLX files."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

from satl0.base.errors import InputError
from satl0.formats.dlx import DlxNames
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula

_ITEM_KINDS = (Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.COLOURED)


@dataclass(frozen=True)
class DlxText:
    """The words of a DLX file. Each option is its line."""

    primary: list[str]
    secondary: list[str]
    options: list[str]
    comments: Iterable[str] = ()

    def write(self, file: BinaryIO) -> None:
        items = [*self.primary, "|", *self.secondary] if self.secondary else self.primary
        file.writelines(f"| {comment}\n".encode() for comment in self.comments)
        file.writelines(f"{line}\n".encode() for line in [" ".join(items), *self.options])


def write_dlx(formula: Formula, file: BinaryIO) -> None:
    """A file whose covers correspond one to one to the models over the variables in use."""
    (_with_own_names(formula) or _with_numbers(formula)).write(file)


def _with_own_names(formula: Formula) -> DlxText | None:
    """For a formula that was read from a DLX file, and has gained only unit clauses since."""
    names = formula.names
    if not isinstance(names, DlxNames) or formula.variables != len(names.options):
        return None
    item_blocks = (block for block in formula.blocks if block.kind is not Kind.CLAUSE)
    if any(len(block.rows) != len(names.items.get(block.kind, ())) for block in item_blocks):
        return None
    if len(names.items) < len(_ITEM_KINDS) or (formula.clauses.widths != 1).any():
        return None
    primary, plain, coloured = ([*map(str, names.items[kind])] for kind in _ITEM_KINDS)
    options = dict(enumerate(map(str, names.options), 1))
    units = sorted(set(formula.clauses.literals.tolist()))
    taken = {*primary, *plain, *coloured}
    for variable in (unit for unit in units if unit > 0):
        item = f"use{variable}"  # a new primary item that only this option covers
        while item in taken:
            item += "'"
        primary.append(item)
        options[variable] += f" {item}"
    for variable in (-unit for unit in units if unit < 0):
        del options[variable]
    return DlxText(primary, plain + coloured, list(options.values()))


def _with_numbers(formula: Formula) -> DlxText:
    from satl0.reduction.cover import to_cover

    form = to_cover(formula, may_negate=False)
    if form is None:
        raise InputError(
            "this formula can't be written as DLX: it has XOR constraints or at-most bounds "
            "above 1, or its exact-cover form is too large"
        )
    cover = form.cover
    primary = [f"p{item + 1}" for item in range(cover.primary)]
    secondary = [f"s{item + 1}" for item in range(cover.items - cover.primary)]
    items = primary + secondary
    entries = [
        f"{items[item]}:{colour}" if colour else items[item]
        for item, colour in zip(cover.item.tolist(), cover.colour.tolist(), strict=True)
    ]
    options = [" ".join(entries[start:end]) for start, end in pairwise(cover.starts.tolist())]
    variables = form.variable.tolist()
    if not primary:  # a line that starts with the bar would be a comment
        primary, options, variables = ["p1"], ["p1"], [0]
    key = "The variable that each option makes true, in order, or 0 for none:"
    return DlxText(
        primary, secondary, options, [key, *textwrap.wrap(" ".join(map(str, variables)))]
    )
