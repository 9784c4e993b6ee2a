"""Reduce any formula to 1-in-3-SAT: every constraint has three distinct variables.

Exactly-one constraints that are spelt out in clauses are collected first. Each constraint then
becomes a *gadget*: constraints R(a, b, c), "exactly one of these three", on its own literals and on
fresh variables.

    x or y or z                 R(-x, a, b) R(y, b, c) R(-z, c, d)
    x or y                      R(-x, -y, a)
    x                           R(-x, a, b) R(-x, -a, -b)
    the empty clause            the units a and -a
    a tautology                 nothing
    a wider clause              a chain of clauses: (x y t) (-t z u) ...
    exactly one of over three   the same chain, of constraints R
    exactly one of two or one   clauses
    a variable repeated there   a fresh copy of it
    at most none                a unit for each negation
    at most all but one         a clause of the negations
    at most one                 exactly one of the literals and a fresh variable
    at most k                   half adders sum the literals, and clauses compare the bits with k
    an XOR                      two literals give way to their parity, until only two are left;
                                then exactly one of those is true
    a coloured constraint       at most one of its groups, each represented by one literal
    a half adder, x+y = s+2c    R(-x, c, a) R(-y, c, b) R(a, b, -s)

Constraints are put in a canonical order first, so that a stored student still fits an instance
whose clauses were reordered. A taught student's X refers to the variables of this form, so the
gadgets and that order are part of its file format: changing either breaks stored students.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, count, pairwise

import numpy as np

from satl0.base.arrays import Array, distinct, grouped
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.colours import without_colours
from satl0.reduction.definitions import defined_values
from satl0.reduction.encoding import ways_to_exceed
from satl0.reduction.templates import renamed_copies
from satl0.runtime.deadline import NEVER, Deadline
from satl0.structure.exactly_one import find_exactly_one

_KINDS = (Kind.CLAUSE, Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.XOR)
# The fresh variables of two half adders and their joint carry. A binary sum takes about one such
# adder for each literal.
_FRESH_IN_AN_ADDER = 9


@dataclass(frozen=True)
class OneInThree:
    """The source's variables keep their numbers, and the fresh ones follow them.

    Each fresh variable is the conjunction of the earlier literals in its definition.
    """

    formula: Formula
    source_variables: int
    definitions: Rows

    def extend(self, true_variables: Array) -> Array:
        """From the true variables in a model of the source to those in a model of `formula`."""
        values = defined_values(self.definitions, self.source_variables, true_variables)
        fresh = self.source_variables + 1 + np.flatnonzero(values)
        return distinct(np.concatenate([true_variables.astype(np.int64), fresh]))


def to_one_in_three(formula: Formula, deadline: Deadline = NEVER) -> OneInThree:
    clauses, constraints, _, xor, _ = find_exactly_one(formula).only(*_KINDS, Kind.COLOURED)
    gadgets = _Gadgets(formula.variables, deadline)
    for literals in _canonical(deadline.watching(constraints)):
        gadgets.exactly_one(literals)
    triples, definitions = gadgets.rows()

    clause_triples, clause_definitions = _clause_gadgets(
        _canonical_clauses(clauses, deadline), formula.variables + len(definitions), deadline
    )
    triples, definitions = triples + clause_triples, definitions + clause_definitions

    gadgets = _Gadgets(formula.variables + len(definitions), deadline)
    for literals, bound in sorted((_in_order(row), bound) for row, bound in formula.at_most):
        gadgets.at_most(literals, bound)
    for literals in _canonical(deadline.watching(xor)):
        gadgets.xor(literals)
    for groups in sorted(_by_colour(*pair) for pair in formula.coloured):
        gadgets.one_group(groups)
    if not (triples or gadgets.triples):  # a linear system needs at least one row
        gadgets.clause([gadgets.fresh()])
    last_triples, last_definitions = gadgets.rows()
    reduced = Formula(exactly_one=triples + last_triples, variables=formula.variables)
    return OneInThree(reduced, formula.variables, definitions + last_definitions)


def _clause_gadgets(clauses: Rows, variables: int, deadline: Deadline) -> tuple[Rows, Rows]:
    """The triples and definitions that `_Gadgets.clause` makes of one clause after another.

    The gadget is built once for each width, on the variables 1, 2, ..., and then renamed.
    """
    widths = distinct(clauses.widths).tolist()
    kinds = np.searchsorted(widths, clauses.widths)
    gadgets = [_on_first_variables(_Gadgets.clause, width).rows() for width in widths]
    fresh = np.array([len(definitions) for _, definitions in gadgets], int)[kinds]
    first_fresh = variables + 1 + fresh.cumsum() - fresh
    names = []
    for kind, members in enumerate(grouped(kinds, len(widths))):
        deadline.check()
        literals = clauses.literals[clauses.starts[members, None] + np.arange(widths[kind])]
        numbers = first_fresh[members, None] + np.arange(fresh[members[0]])
        names.append(np.hstack([literals, numbers], dtype=np.int32))
    return (
        renamed_copies([triples for triples, _ in gadgets], kinds, names),
        renamed_copies([definitions for _, definitions in gadgets], kinds, names),
    )


def estimated_variables(formula: Formula) -> int:
    """About how many variables the reduction makes, without running it on the formula."""
    formula = without_colours(formula)
    clauses, constraints, at_most, xor = formula.only(*_KINDS)
    widths, bounds = at_most.widths, formula.block(Kind.AT_MOST).bounds
    is_clause = bounds == widths - 1
    is_tighter = bounds < widths - 1
    return (
        len(formula.used)
        + _fresh_variables(_Gadgets.clause, np.append(clauses.widths, widths[is_clause]))
        + _fresh_variables(_Gadgets.exactly_one, constraints.widths)
        + _fresh_variables(_Gadgets.xor, xor.widths)
        + int(widths[is_tighter] @ np.where(bounds[is_tighter] > 1, _FRESH_IN_AN_ADDER, 1))
    )


def _fresh_variables(gadget: Callable[["_Gadgets", list[int]], None], widths: Array) -> int:
    """How many fresh variables the gadget makes for rows of these widths.

    Narrow rows are counted by building their gadgets. Beyond three literals, each further one adds
    the same number, that of one link in a chain.
    """
    sizes = [len(_on_first_variables(gadget, width).definitions) for width in range(5)]
    narrow = np.minimum(widths, 3)
    return int(np.take(sizes, narrow).sum() + (sizes[4] - sizes[3]) * (widths - narrow).sum())


def _on_first_variables(gadget: Callable[["_Gadgets", list[int]], None], width: int) -> "_Gadgets":
    gadgets = _Gadgets(width)
    gadget(gadgets, list(range(1, width + 1)))
    return gadgets


def _canonical_clauses(clauses: Rows, deadline: Deadline) -> Rows:
    """In the order of `_canonical`, without repeated literals and without tautologies."""
    # A key's bits hold the row, the variable and the sign.
    literals = clauses.literals.astype(np.int64)
    keys = distinct(clauses.row_of_literal << 32 | np.abs(literals) << 1 | (literals > 0))
    row, variables = keys >> 32, (keys & 0xFFFFFFFF) >> 1
    widths = np.bincount(row, minlength=len(clauses))
    kept = np.ones(len(clauses), bool)
    kept[row[1:][np.diff(keys >> 1) == 0]] = False
    clauses = Rows.from_widths(np.where(keys & 1, variables, -variables), widths).select(kept)
    # As unsigned numbers with the high byte first, rows compare as bytes just as they do as lists.
    text = (clauses.literals.astype(np.int64) + 2**31).astype(">u4").tobytes()
    spans = deadline.watching(pairwise((4 * clauses.starts).tolist()))
    rows = sorted([text[start:end] for start, end in spans])
    literals = np.frombuffer(b"".join(rows), ">u4").astype(np.int64) - 2**31
    return Rows.from_widths(literals, np.fromiter(map(len, rows), np.int64) // 4)


def _canonical(rows: Iterable[Iterable[int]]) -> list[list[int]]:
    return sorted(map(_in_order, rows))


def _in_order(row: Iterable[int]) -> list[int]:
    return sorted(sorted(row), key=abs)


def _by_colour(literals: Iterable[int], colours: Iterable[int]) -> list[list[int]]:
    """The groups of literals that may be true together. The colours' numbers don't matter."""
    groups = defaultdict(list)
    for literal, colour in zip(literals, colours, strict=True):
        groups[colour].append(literal)
    alone = [[literal] for literal in groups.pop(0, [])]
    return _canonical([*alone, *groups.values()])


def _is_tautology(distinct_literals: list[int]) -> bool:
    return len(set(map(abs, distinct_literals))) < len(distinct_literals)


def _as_rows(rows: list[tuple[int, ...]]) -> Rows:
    """Unlike `Rows.of`, this lets fresh variables pass the limit that holds for a user's own."""
    literals = np.fromiter(chain.from_iterable(rows), np.int64)
    return Rows.from_widths(literals, np.fromiter(map(len, rows), np.int64))


class _Gadgets:
    """Collects the constraints R as `triples`, and a definition for each fresh variable."""

    def __init__(self, variables: int, deadline: Deadline = NEVER) -> None:
        self._numbers = deadline.watching(count(variables + 1))
        self.triples: list[tuple[int, ...]] = []
        self.definitions: list[tuple[int, ...]] = []

    def rows(self) -> tuple[Rows, Rows]:
        """The triples and the definitions."""
        return _as_rows(self.triples), _as_rows(self.definitions)

    def fresh(self, *conjunction: int) -> int:
        """A new variable. `OneInThree.extend` makes it true if all these literals are."""
        self.definitions.append(conjunction)
        return next(self._numbers)

    def clause(self, literals: list[int]) -> None:
        match literals:
            case []:
                contradiction = self.fresh()
                self.clause([contradiction])
                self.clause([-contradiction])
            case [x]:
                a = self.fresh()
                b = self.fresh(-a)
                self.triples += [(-x, a, b), (-x, -a, -b)]
            case [x, y]:
                self.triples.append((-x, -y, self.fresh(x, y)))
            case [x, y, z]:
                b = self.fresh(x, -y)
                c = self.fresh(-y, -b)
                self.triples += [(-x, self.fresh(x, -b), b), (y, b, c), (-z, c, self.fresh(z, -c))]
            case _:
                for triple in self._chain(literals):
                    self.clause(triple)

    def exactly_one(self, literals: list[int]) -> None:
        seen: set[int] = set()
        apart = []
        for literal in literals:
            apart.append(self._copy(literal) if abs(literal) in seen else literal)
            seen.add(abs(literal))
        if len(apart) >= 3:
            self.triples += map(tuple, self._chain(apart))
            return
        self.clause(apart)
        if len(apart) == 2:
            self.clause([-literal for literal in apart])

    def xor(self, literals: list[int]) -> None:
        left = deque(literals)
        while len(left) > 2:
            parity, _ = self._half_adder(left.popleft(), left.popleft())
            left.append(parity)
        self.exactly_one(list(left))

    def at_most(self, literals: list[int], bound: int) -> None:
        if bound >= len(literals):
            return
        negated = [-literal for literal in literals]
        if bound < 0:
            self.clause([])
        elif bound == 0:
            for literal in negated:
                self.clause([literal])
        elif bound == len(literals) - 1:
            if not _is_tautology(one_is_false := _in_order(set(negated))):
                self.clause(one_is_false)
        elif bound == 1:
            self.exactly_one([*literals, self.fresh(*negated)])
        else:
            for bit, higher_ones in ways_to_exceed(self._binary_sum(literals), bound):
                self.clause([-one for one in (*higher_ones, bit)])

    def one_group(self, groups: list[list[int]]) -> None:
        """At most one of the groups has a true literal."""
        self.at_most([self._any_of(group) for group in groups], 1)

    def _any_of(self, literals: list[int]) -> int:
        """A literal that each of these implies, and that is false in `extend` if they all are."""
        if len(literals) == 1:
            return literals[0]
        none = self.fresh(*(-literal for literal in literals))
        for literal in literals:
            self.clause([-literal, -none])
        return -none

    def _binary_sum(self, literals: list[int]) -> list[int]:
        """The bits of the number of true literals, lowest first."""
        bits, column = [], deque(literals)
        while column:
            carries: deque[int] = deque()
            while len(column) > 1:
                low, carry = self._half_adder(column.popleft(), column.popleft())
                if column:
                    low, other_carry = self._half_adder(low, column.popleft())
                    carry = self._one_of(carry, other_carry)
                column.append(low)
                carries.append(carry)
            bits.append(column[0])
            column = carries
        return bits

    def _half_adder(self, x: int, y: int) -> tuple[int, int]:
        """The low and the high bit of x + y."""
        both, only_x, only_y = self.fresh(x, y), self.fresh(x, -y), self.fresh(-x, y)
        self.triples += [(-x, both, only_x), (-y, both, only_y)]
        return self._one_of(only_x, only_y), both

    def _one_of(self, x: int, y: int) -> int:
        """A literal for x + y. Its constraint also forbids that both are true."""
        neither = self.fresh(-x, -y)
        self.triples.append((x, y, neither))
        return -neither

    def _chain(self, literals: list[int]) -> list[list[int]]:
        """(a b t) (-t c u) (-u d e), where a link is true when nothing before it is."""
        triples, head = [], literals[0]
        for literal in literals[1:-2]:
            link = self.fresh(-head, -literal)
            triples.append([head, literal, link])
            head = -link
        return [*triples, [head, *literals[-2:]]]

    def _copy(self, literal: int) -> int:
        copy = self.fresh(literal)
        self.exactly_one([literal, -copy])
        return copy
