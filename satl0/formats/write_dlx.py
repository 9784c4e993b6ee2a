"""Write Knuth's DLX files.

A formula that was read from DLX keeps its names and multiplicities. An option that is assumed true
gets a new primary item of its own. One that is assumed false is replaced by a new secondary item,
so that it is never chosen. If a name such as `#1` would then pass for a comment, the items are
numbered instead.

Any other formula gets numbered items. Its cardinality constraints become multiplicities, and
comments list the variable that each option makes true.

DLX can't say XOR constraints, a projection, a multiplier or weights, so those are refused. So is a
formula that needs multiplicities and counts a literal twice in one constraint, and one with more
unused variables than both its literals and _MOST_UNUSED.
"""

import textwrap
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from satl0.base.errors import InputError
from satl0.formats.dlx import DlxNames
from satl0.formats.dlx_dialects import is_read_as_written
from satl0.formats.dlx_items import ItemLine
from satl0.formats.foreign import shortened
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.multiplicities import Multiplicity
from satl0.formula.rows import Rows

_ITEM_KINDS = (Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.COLOURED)
_NEVER = "never"  # a secondary item, and alone the option of a variable that can't be true
_MOST_UNUSED = 100_000  # variables, however small the formula: their options are held in memory


@dataclass(frozen=True)
class DlxText:
    """The words of a DLX file. Each option is its line."""

    items: ItemLine
    options: list[str]
    comments: Iterable[str] = ()

    @property
    def lines(self) -> list[str]:
        return [self.items.text, *self.options]

    def write(self, file: BinaryIO) -> None:
        file.writelines(f"| {comment}\n".encode() for comment in self.comments)
        file.writelines(f"{line}\n".encode() for line in self.lines)


def write_dlx(formula: Formula, file: BinaryIO) -> None:
    """A file whose covers are the models, one to one. Option i is chosen if variable i is true."""
    _require_plain_count(formula)
    (_with_own_names(formula) or _with_numbers(formula)).write(file)


def _require_plain_count(formula: Formula) -> None:
    terms, shown = formula.count_terms, formula.shown
    terms.require_clear_projection()
    if terms.comments:
        asked = f"'{shortened(terms.comments[0])}'"
    elif shown is not None and len(set(shown)) < formula.variables:
        asked = "shown variables ('c p show' or 'c ind')"
    else:
        return
    raise InputError(
        f"DLX has no way to say {asked}, so the count would change; delete such lines to convert"
    )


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
    primary, secondary = [*names.item_line.primary], [*names.item_line.secondary]
    options = list(map(str, names.options))
    taken = {*primary, *secondary}

    def new_item(name: str) -> str:
        while name in taken:
            name += "'"
        return name

    units = set(formula.clauses.literals.tolist())
    own_primary = set(primary)
    for variable in sorted(set(map(abs, units))):
        if variable in units:
            primary.append(new_item(f"use{variable}"))  # which no other option covers
        if -variable not in units:
            options[variable - 1] += f" {primary[-1]}"
        elif own_primary.intersection(options[variable - 1].split()):  # or else it is never chosen
            secondary.append(new_item(f"not{variable}"))
            options[variable - 1] = secondary[-1]
    text = DlxText(ItemLine(primary, secondary, names.item_line.multiplicities), options)
    # A name such as `#1` passes for a comment once its last option is replaced.
    return text if options == [*names.options] or is_read_as_written(text.lines) else None


def _with_numbers(formula: Formula) -> DlxText:
    from satl0.cover.form import to_cover

    unused = formula.variables - len(formula.used)
    if unused > max(formula.size, _MOST_UNUSED):
        raise InputError(
            f"{unused:,} variables occur in no constraint, and each would take two options in DLX; "
            "number the variables without gaps"
        )
    # A variable that occurs nowhere doubles the count, so it gets an option for each value.
    free = np.setdiff1d(np.arange(1, formula.variables + 1), formula.used)
    either = Block(Kind.EXACTLY_ONE, Rows.from_table(np.column_stack([free, -free])))
    form = to_cover(formula.with_blocks(either), may_negate=False)
    if form is None:
        raise InputError(
            "this formula can't be written as DLX: it has XOR constraints, or it needs "
            "multiplicities and counts a literal twice, or its exact-cover form is too large"
        )
    cover = form.cover
    primary = [f"p{item + 1}" for item in range(cover.primary)]
    secondary = [f"s{item + 1}" for item in range(cover.items - cover.primary)]
    items = primary + secondary
    bounds = [] if cover.multiplicities is None else cover.multiplicities.tolist()
    multiplicities: dict[Hashable, Multiplicity] = {
        item: Multiplicity(*pair) for item, pair in zip(primary, bounds, strict=False)
    }
    entries = [
        f"{items[item]}:{colour}" if colour else items[item]
        for item, colour in zip(cover.item.tolist(), cover.colour.tolist(), strict=True)
    ]
    lines = [" ".join(entries[start:end]) for start, end in pairwise(cover.starts.tolist())]
    line_of = dict(zip(form.variable.tolist(), lines, strict=True))
    variables = range(1, formula.variables + 1)
    options = [line_of.get(variable, _NEVER) for variable in variables]
    if _NEVER in options:
        secondary.append(_NEVER)
    options += [lines[option] for option in np.flatnonzero(form.variable == 0).tolist()]
    if not primary:  # a line that starts with the bar would be a comment
        primary.append("p1")
        options.append("p1")
    key = "The variable that each option makes true, in order, or 0 for none:"
    numbers = " ".join(map(str, variables)) + " 0" * (len(options) - len(variables))
    return DlxText(
        ItemLine(primary, secondary, multiplicities), options, [key, *textwrap.wrap(numbers)]
    )
