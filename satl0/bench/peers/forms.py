"""Write a formula in the form that suits a peer, and translate its answer back.

A peer gets the constraints as the file states them, so exactly-one rows that a file spells out as
clauses stay clauses. What a form has no section for is encoded as clauses by `reduction.cnf`.

- "clauses", for most of PySAT's solvers, has nothing else.
- "cardinality", for Minicard and Gluecard, has native at-most rows. An exactly-one row is a clause
  and an at-most-one row.
- "parity", for CryptoMiniSat, has native XOR rows. An exactly-one row is encoded, and is also given
  as an XOR, which it implies, so that Gauss-Jordan elimination can use it.
- "native", for CP-SAT and HiGHS, has every kind but coloured constraints.
- "exact cover", for xcover and miniexact, has an option for each literal: see `_exact_cover`. It
  can't express clauses, XORs or bounds above 1.

The text starts with the number of variables. Each section is a line `WORD COUNT`, and then that
many rows of integers, one to a line. A row of `at-most` starts with its bound. A row of
`colours`, if there is that section, has a colour or 0 for each item of the `option` of its number.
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
from satl0.reduction.colours import without_colours

_ENCODED = "encoded"  # no section of its own: the rows become clauses
# For each form and kind, the sections that get its rows. With none, the form can't hold the kind.
# Only exact cover has colours. For the others, they first become clauses and at-most constraints.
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
        Kind.COLOURED: ("coloured",),
    },
}
Option = list[tuple[int, int]]  # items, each with its colour or 0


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
        words = ("exactly-one", "at-most", "coloured")
        items, options = _exact_cover(*(sections.get(word, ()) for word in words))
        literals = np.array(list(options), int)
        meanings = np.where(literals > 0, formula.used[np.abs(literals) - 1], 0)
        lines = {"option": [[item for item, _ in option] for option in options.values()]}
        if "coloured" in sections:
            lines["colours"] = [[colour for _, colour in option] for option in options.values()]
        return Prepared(_text(items, lines), meanings)
    meanings = np.pad(formula.used, (0, variables - len(formula.used)))
    return Prepared(_text(variables, sections), meanings)


def _sections(formula: Formula, form: Form) -> tuple[dict[str, Rows], int]:
    """The rows by section, and the number of variables, with those that an encoding adds."""
    sections: dict[str, Rows] = defaultdict(lambda: Rows.of([]))
    to_encode = []
    if Kind.COLOURED not in _SECTIONS[form]:
        formula = without_colours(formula)
    for block in formula.blocks:
        if block.kind not in _SECTIONS[form]:
            raise UnknownKind(block.kind)
        if not (words := _SECTIONS[form][block.kind]):
            raise Inexpressible(f"{form} cannot express {block.kind.value}")
        for word in words:
            if word == _ENCODED:
                to_encode.append(block)
            elif word == "coloured":
                sections[word] += _with_colours(block)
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


def _with_colours(block: Block) -> Rows:
    """Each literal is followed by its colour."""
    pairs = np.column_stack([block.rows.literals, block.colours])
    return Rows(pairs.ravel(), 2 * block.rows.starts)


def _shuffled(rows: Rows, random: np.random.Generator) -> Rows:
    new_place = random.permutation(len(rows))
    order = np.argsort(new_place[rows.row_of_literal], kind="stable")
    return Rows.from_widths(rows.literals[order], rows.widths[np.argsort(new_place)])


def _exact_cover(
    exactly_one: Iterable[list[int]], at_most: Iterable[list[int]], coloured: Iterable[list[int]]
) -> tuple[int, dict[int, Option]]:
    """The number of primary items, and for each literal its option: the items that it covers.

    Each exactly-one row is a primary item. So is each variable that occurs negated, to choose one
    of its two literals. At-most and coloured rows are secondary items, with the higher numbers.
    """
    primary, secondary = list(exactly_one), []
    for bound, *row in at_most:
        if bound < 0:
            primary.append([])
        elif bound <= 1:
            secondary.append(row if bound else row + row)
        elif bound < len(row):
            raise Inexpressible("exact cover cannot express a bound above 1")
    colours = [[0] * len(row) for row in secondary]
    for row in coloured:
        secondary.append(row[::2])
        colours.append(row[1::2])
    negated = sorted({literal for row in primary + secondary for literal in row if literal < 0})
    primary += [[literal, -literal] for literal in negated]
    colours = [[0] * len(row) for row in primary] + colours
    options: dict[int, Option] = defaultdict(list)
    for item, (row, row_colours) in enumerate(zip(primary + secondary, colours, strict=True), 1):
        for literal, colour in zip(row, row_colours, strict=True):
            if not colour or (item, colour) not in options[literal][-1:]:
                options[literal].append((item, colour))
    # A literal that clashes with itself can't be true, and one in no primary item needn't be.
    return len(primary), {
        literal: option
        for literal, option in options.items()
        if len(dict(option)) == len(option) and option[0][0] <= len(primary)
    }


def _text(variables: int, sections: dict[str, Rows] | dict[str, list[list[int]]]) -> bytes:
    def lines() -> Iterable[str]:
        yield f"{variables}\n"
        for word, rows in sections.items():
            yield f"{word} {len(rows)}\n"
            yield "".join(" ".join(map(str, row)) + "\n" for row in rows)

    return "".join(lines()).encode()
