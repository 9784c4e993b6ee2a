"""Write a formula in the form that suits a peer, and translate its answer back.

The text starts with the number of variables. Each section is a line `WORD COUNT`, and then that
many rows of integers, one to a line.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.bench.peers.table import Form
from satl0.formula.blocks import Kind, UnknownKind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.cnf import to_cnf

_ENCODED = "encoded"  # no section of its own: the rows become clauses
# For each form and kind, the sections that get its rows. With none, the form can't hold the kind.
_SECTIONS: dict[Form, dict[Kind, tuple[str, ...]]] = {
    "clauses": {Kind.CLAUSE: ("or",), Kind.EXACTLY_ONE: (_ENCODED,)},
    "cardinality": {Kind.CLAUSE: ("or",), Kind.EXACTLY_ONE: ("or", "at-most-one")},
    "parity": {Kind.CLAUSE: ("or",), Kind.EXACTLY_ONE: (_ENCODED, "xor")},
    "native": {Kind.CLAUSE: ("or",), Kind.EXACTLY_ONE: ("exactly-one",)},
    "exact cover": {Kind.CLAUSE: (), Kind.EXACTLY_ONE: ("exactly-one",)},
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
        items, options = _exact_cover(sections.get("exactly-one", Rows.of([])))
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
                sections[word] += block.rows
    encoded = to_cnf(Formula.of_blocks(to_encode, formula.variables))
    if encoded.clauses:
        sections["or"] += encoded.clauses
    return dict(sections), encoded.variables


def _shuffled(rows: Rows, random: np.random.Generator) -> Rows:
    new_place = random.permutation(len(rows))
    order = np.argsort(new_place[rows.row_of_literal], kind="stable")
    return Rows.from_widths(rows.literals[order], rows.widths[np.argsort(new_place)])


def _exact_cover(rows: Rows) -> tuple[int, dict[int, list[int]]]:
    """The number of items, and for each literal its option: the items that it covers.

    Each row is an item. So is each variable that occurs negated, to choose one of its two literals.
    """
    options: dict[int, list[int]] = defaultdict(list)
    negated = sorted(set(rows.literals[rows.literals < 0].tolist()))
    items = [*rows, *([literal, -literal] for literal in negated)]
    for item, row in enumerate(items, 1):
        for literal in row:
            options[literal].append(item)
    # A literal that stands twice in a row can't be true.
    return len(items), {x: each for x, each in options.items() if len(set(each)) == len(each)}


def _text(variables: int, sections: dict[str, Rows] | dict[str, list[list[int]]]) -> bytes:
    def lines() -> Iterable[str]:
        yield f"{variables}\n"
        for word, rows in sections.items():
            yield f"{word} {len(rows)}\n"
            yield "".join(" ".join(map(str, row)) + "\n" for row in rows)

    return "".join(lines()).encode()
