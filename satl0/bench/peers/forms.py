"""Write a formula in the form that suits a peer, and translate its answer back.

The text starts with the number of variables. Each section is a line `WORD COUNT`, and then that
many rows of integers, one to a line. A row of `at-most` starts with its bound.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.bench.peers.table import Form
from satl0.formula.blocks import Block, Kind, UnknownKind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.cnf import to_cnf

_ENCODED = "encoded"  # no section of its own: the rows become clauses
# For each form and kind, the sections that get its rows. With none, the form can't hold the kind.
_SECTIONS: dict[Form, dict[Kind, tuple[str, ...]]] = {
    "clauses": {
        Kind.CLAUSE: ("or",),
        Kind.EXACTLY_ONE: (_ENCODED,),
        Kind.AT_MOST: (_ENCODED,),
        Kind.XOR: (_ENCODED,),
    },
    "cardinality": {
        Kind.CLAUSE: ("or",),
        Kind.EXACTLY_ONE: ("or", "at-most-one"),
        Kind.AT_MOST: ("at-most",),
        Kind.XOR: (_ENCODED,),
    },
    "parity": {
        Kind.CLAUSE: ("or",),
        Kind.EXACTLY_ONE: (_ENCODED, "xor"),
        Kind.AT_MOST: (_ENCODED,),
        Kind.XOR: ("xor",),
    },
    "native": {
        Kind.CLAUSE: ("or",),
        Kind.EXACTLY_ONE: ("exactly-one",),
        Kind.AT_MOST: ("at-most",),
        Kind.XOR: ("xor",),
    },
    "exact cover": {
        Kind.CLAUSE: (),
        Kind.EXACTLY_ONE: ("exactly-one",),
        Kind.AT_MOST: ("at-most",),
        Kind.XOR: (),
    },
}


class Inexpressible(Exception):
    """The peer has no way to state some of the formula's constraints."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """A peer answers with the numbers that it chose. Choosing i makes `meanings[i - 1]` true."""

    text: bytes
    meanings: Array  # a variable of the formula, or 0 for none

    def model(self, formula: Formula, chosen: Sequence[int]) -> list[int]:
        true = self.meanings[np.array(chosen, int) - 1]
        return np.where(np.isin(formula.used, true), formula.used, -formula.used).tolist()


def prepare(formula: Formula, form: Form, shuffle_seed: int = 0) -> Prepared:
    """Seed 0 leaves the rows in their order."""
    sections, variables = _sections(formula.dense, form)
    if shuffle_seed:
        random = np.random.default_rng(shuffle_seed)
        sections = {word: _shuffled(rows, random) for word, rows in sections.items()}
    if form == "exact cover":
        items, options = _exact_cover(sections.get("exactly-one", ()), sections.get("at-most", ()))
        literals = np.array(list(options), int)
        meanings = np.where(literals > 0, formula.used[np.abs(literals) - 1], 0)
        return Prepared(_text(items, {"option": list(options.values())}), meanings)
    meanings = np.pad(formula.used, (0, variables - len(formula.used)))
    return Prepared(_text(variables, sections), meanings)


def _sections(formula: Formula, form: Form) -> tuple[dict[str, Rows], int]:
    """The rows by section, and the number of variables, with those that an encoding adds."""
    sections: dict[str, Rows] = defaultdict(lambda: Rows.of([]))
    to_encode = []
    for block in formula.blocks:
        if block.kind not in _SECTIONS[form]:
            raise UnknownKind(block.kind)
        if not (words := _SECTIONS[form][block.kind]):
            raise Inexpressible(f"{form} cannot express {block.kind.value}")
        for word in words:
            if word == _ENCODED:
                to_encode.append(block)
            else:
                sections[word] += _with_bounds(block) if word == "at-most" else block.rows
    encoded = to_cnf(Formula.of_blocks(to_encode, formula.variables))
    if encoded.clauses:
        sections["or"] += encoded.clauses
    return dict(sections), encoded.variables


def _with_bounds(block: Block) -> Rows:
    rows = block.rows
    bounds = np.minimum(block.bounds, rows.widths)
    return Rows.from_widths(np.insert(rows.literals, rows.starts[:-1], bounds), rows.widths + 1)


def _shuffled(rows: Rows, random: np.random.Generator) -> Rows:
    new_place = random.permutation(len(rows))
    order = np.argsort(new_place[rows.row_of_literal], kind="stable")
    return Rows.from_widths(rows.literals[order], rows.widths[np.argsort(new_place)])


def _exact_cover(
    exactly_one: Iterable[list[int]], at_most: Iterable[list[int]]
) -> tuple[int, dict[int, list[int]]]:
    """The number of primary items, and for each literal its option: the items that it covers.

    Each exactly-one row is a primary item. So is each variable that occurs negated, to choose one
    of its two literals. At-most rows are secondary items, which have the higher numbers.
    """
    primary, secondary = list(exactly_one), []
    for bound, *row in at_most:
        if bound < 0:
            primary.append([])
        elif bound <= 1:
            secondary.append(row if bound else row + row)
        elif bound < len(row):
            raise Inexpressible("exact cover cannot express a bound above 1")
    negated = sorted({literal for row in primary + secondary for literal in row if literal < 0})
    primary += [[literal, -literal] for literal in negated]
    options: dict[int, list[int]] = defaultdict(list)
    for item, row in enumerate(primary + secondary, 1):
        for literal in row:
            options[literal].append(item)
    # A literal that stands twice in a row can't be true, and one in no primary item needn't be.
    return len(primary), {
        literal: items
        for literal, items in options.items()
        if len(set(items)) == len(items) and items[0] <= len(primary)
    }


def _text(variables: int, sections: dict[str, Rows] | dict[str, list[list[int]]]) -> bytes:
    def lines() -> Iterable[str]:
        yield f"{variables}\n"
        for word, rows in sections.items():
            yield f"{word} {len(rows)}\n"
            yield "".join(" ".join(map(str, row)) + "\n" for row in rows)

    return "".join(lines()).encode()
