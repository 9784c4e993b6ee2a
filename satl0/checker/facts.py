"""What a certificate may rely on: the formula as it was read, and what earlier steps proved."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations, filterfalse
from math import comb
from typing import Any, NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.base.stored_fields import items, require
from satl0.checker.short_clauses import KeySet, key_of, keys_of, short_clauses
from satl0.formula.formula import Formula
from satl0.formula.limits import MAX_VARIABLES
from satl0.runtime.deadline import NEVER, Deadline

MOST_BITS = 64  # in a certificate's numbers, which keeps a check quick
# A constraint that clauses spell out is checked clause by clause. To keep that quick, it may need
# only so many clauses more than are known, and those only so many literals on average.
_MOST_IMPLIED_CLAUSES = 10_000
_MEAN_IMPLIED_WIDTH = 64
_FEW_LITERALS = 6  # in an at-most-one group; up to here, its pairs are quicker to look up singly

Row = tuple[int, ...]  # literals, sorted
Parity = tuple[frozenset[int], int]  # variables, and their sum modulo 2
Fact = int | Row | tuple[Row, int] | Parity  # a literal, a clause, a row and its bound, an XOR


class DoesNotFollow(Exception):
    """A well-formed step claims more than the facts give."""


class AboveLimit(ValueError):
    """Its text says what a step has too much of."""


class Notes(NamedTuple):
    read: set[Fact]  # the facts that answers rested on
    added: set[Fact]  # those that were new
    read_in_bulk: list[Array]  # more that were read: the keys of the formula's short clauses


class Facts:
    """`rules/__init__.py` says what counts as a fact. The literal 0 stands for the contradiction.

    If `notes` is set, it records which facts are read and added, for `usage.py`.

    A formula's other constraints can't spoil a refutation, so a step looks only at those it names.
    A step that may take long watches the `deadline`.
    """

    def __init__(self, formula: Formula, deadline: Deadline = NEVER) -> None:
        self.deadline = deadline
        self.notes: Notes | None = None
        self._proven: set[int] = set()
        self._clauses, self._stated_literals = _clause_set(formula), formula.size
        self._stated_clauses = formula.clauses
        self._bounds: dict[Row, int] = {}
        self._parities = {parity_of(row, 1) for row in formula.xor}
        for literals, bound in formula.at_most:
            self.add_at_most(list(literals), bound)
        for row in formula.exactly_one:
            self.add_at_most(row, 1)
            self.add_at_most(negated(row), len(row) - 1)

    def prove(self, *literals: int) -> None:
        if any(self.is_proven(-literal) for literal in literals):
            literals += (0,)
        if self.notes:
            self.notes.added.update(set(literals) - self._proven)
        self._proven.update(literals)

    def add_clause(self, literals: Iterable[int]) -> None:
        row = clause_of(literals)
        if self.notes and not self._is_clause(row):
            self.notes.added.add(row)
        self._clauses.add(row)

    def add_at_most(self, literals: list[int], bound: int) -> None:
        row = row_of(literals)
        if bound < self._bounds.get(row, len(row)):
            if self.notes:
                self.notes.added.add((row, bound))
            self._bounds[row] = bound

    def add_parity(self, parity: Parity) -> None:
        if self.notes and parity not in self._parities:
            self.notes.added.add(parity)
        self._parities.add(parity)

    def is_proven(self, literal: int) -> bool:
        return literal in self._proven and self._resting_on([literal])

    def supposing(self, literal: int) -> Callable[[int], bool]:
        """Which literals are known to be true if this one is. 0 supposes nothing."""
        return lambda other: other == literal or self.is_proven(other)

    def has_clause(self, literals: Sequence[int]) -> bool:
        if self._is_clause(row := clause_of(literals)):
            return self._resting_on([row])
        is_bounded = any(self._has_bound(negated(each), len(each) - 1) for each in (literals, row))
        return is_bounded or any(map(self.is_proven, row))

    def has_clauses(self, clauses: list[list[int]]) -> bool:
        rows = [tuple(sorted(clause)) for clause in clauses]
        self._resting_on(filter(self._clauses.__contains__, rows))
        return self._has_clauses(rows)

    def has_at_most(self, literals: list[int], bound: int) -> bool:
        """Stated or derived as such, or with a clause against each `bound + 1` of its literals."""
        if len(literals) <= bound or self._has_bound(literals, bound):
            return True
        against = sorted(negated(literals))
        if bound < 0 or not self._could_have(len(against), bound + 1):
            return False
        is_large_group = bound == 1 and len(against) > _FEW_LITERALS
        all_pairs_stated = is_large_group and self._short.has_each(_pair_keys(against)).all()
        if not (all_pairs_stated or self._has_clauses(combinations(against, bound + 1))):
            return False
        # Remembered, so that naming it again costs nothing; but notes need the clauses each time.
        if not self.notes:
            self.add_at_most(literals, bound)
        return self._resting_on(map(clause_of, combinations(against, bound + 1)))

    def has_exactly(self, literals: list[int], count: int) -> bool:
        false = len(literals) - count
        return self.has_at_most(literals, count) and self.has_at_most(negated(literals), false)

    def has_xor(self, literals: list[int]) -> bool:
        """An odd number is true: stated or derived, or with a clause against each even choice."""
        variables, odd = parity = parity_of(literals, 1)
        if parity in self._parities:
            return self._resting_on([parity])
        cancelled = set(map(abs, literals)) - variables
        if len(variables) + len(cancelled) > self._most_clauses.bit_length():
            return False  # there are too few clauses to spell it out
        # All clauses on these variables, sorted, by whether they have an odd number of negations.
        even_clauses: list[Row] = [()]
        odd_clauses: list[Row] = []
        for v in sorted(variables):
            even_clauses, odd_clauses = (
                [(*c, v) for c in even_clauses] + [(-v, *c) for c in odd_clauses],
                [(*c, v) for c in odd_clauses] + [(-v, *c) for c in even_clauses],
            )
        # A clause rules out the choice in which just its negated variables are true.
        against = even_clauses if odd else odd_clauses
        for v in cancelled:  # whatever its value
            against = [(*c, x) for c in against for x in (v, -v)]
        if not self._has_clauses(against):
            return False
        if not self.notes:  # as in `has_at_most`
            self.add_parity(parity)
        return self._resting_on(map(clause_of, against))

    def clauses_in_every_column(self, table: Array) -> Array:
        """For each two different rows of literals, whether the formula itself has a clause of
        their two literals in every column."""
        have_all = ~np.eye(len(table), dtype=bool)
        survivors = None
        for column in table.T:
            self.deadline.check()
            is_clause, place = self._short.table_of(column)
            if survivors is None:
                have_all &= is_clause.take(place, axis=0).take(place, axis=1)
                # A list is quicker, but rows that share literals could make it outgrow the formula.
                if np.count_nonzero(have_all) <= 2 * len(self._short):
                    survivors = np.triu(have_all).nonzero()
                continue
            u, v = survivors
            if (fails := ~is_clause[place[u], place[v]]).any():
                have_all[u[fails], v[fails]] = have_all[v[fails], u[fails]] = False
                survivors = u[~fails], v[~fails]
        if self.notes:
            u, v = np.triu(have_all).nonzero()
            self.notes.read_in_bulk.extend(keys_of(column[u], column[v]) for column in table.T)
        return have_all

    def are_units(self, literals: Array) -> Array:
        """Which of these are unit clauses of the formula itself. It takes no notes, so give
        `rest_on_units` those that matter."""
        return self._short.has_each(keys_of(literals, literals).ravel()).reshape(literals.shape)

    def rest_on_units(self, literals: Array) -> None:
        self._resting_on((literal,) for literal in literals.tolist())

    @cached_property
    def _short(self) -> KeySet:
        """The formula's own clauses of one or two literals."""
        _, keys = short_clauses(self._stated_clauses)
        return KeySet(keys)

    def _resting_on(self, facts: Iterable[Fact]) -> bool:
        """Notes that an answer rests on these facts. Always True, so that it can end an `and`."""
        if self.notes:
            self.notes.read.update(facts)
        return True

    def _is_clause(self, row: Row) -> bool:
        return row in self._clauses or (
            0 < len(row) <= 2 and key_of(row[0], row[-1]) in self._short
        )

    def _has_bound(self, literals: list[int], bound: int) -> bool:
        known = self._bounds.get(row := row_of(literals), len(row))
        return known <= bound and self._resting_on([(row, known)])

    @property
    def _most_clauses(self) -> int:
        return len(self._clauses) + len(self._short) + _MOST_IMPLIED_CLAUSES

    def _could_have(self, literals: int, width: int) -> bool:
        """Whether there are enough clauses, and long enough, for every choice of `width` of these
        literals."""
        if min(width, literals - width) > self._most_clauses.bit_length():
            return False  # the number of choices would be slow even to work out
        choices = comb(literals, width)
        most_literals = literals + self._stated_literals + _MEAN_IMPLIED_WIDTH * self._most_clauses
        return choices <= self._most_clauses and choices * width <= most_literals

    def _has_clauses(self, rows: Iterable[Row]) -> bool:
        return all(map(self.has_clause, filterfalse(self._clauses.__contains__, rows)))


def _pair_keys(ordered: list[int]) -> Array:
    literals = np.array(ordered, np.int64)
    lower, higher = np.triu_indices(len(literals), 1)
    return key_of(literals[lower], literals[higher])


def _clause_set(formula: Formula) -> set[Row]:
    """All but the binary clauses, without their repeated literals."""
    clauses: set[Row] = set()
    for width in set(np.flatnonzero(np.bincount(formula.clauses.widths)).tolist()) - {2}:
        table = np.sort(formula.clauses.table(width))
        repeats = (np.diff(table) == 0).any(axis=1)
        clauses.update(zip(*table[~repeats].T.tolist(), strict=True) if width else [()])
        clauses.update(map(clause_of, table[repeats].tolist()))
    return clauses


def row_of(literals: Iterable[int]) -> Row:
    return tuple(sorted(literals))


def clause_of(literals: Iterable[int]) -> Row:
    return tuple(sorted(set(literals)))


def negated(literals: Iterable[int]) -> list[int]:
    return [-literal for literal in literals]


def parity_of(literals: Iterable[int], true: int) -> Parity:
    """The equation modulo 2 that holds if `true` of the literals are true."""
    variables: set[int] = set()
    for literal in literals:
        variables ^= {abs(literal)}
        true += literal < 0  # a negated literal is 1 + x
    return frozenset(variables), true % 2


def weighted_sum(terms: list[tuple[int, list[int], int]]) -> tuple[dict[int, int], int]:
    """The sum of each multiplier * (true literals - count), as coefficients . x + constant."""
    coefficients, constant = defaultdict[int, int](int), 0
    for multiplier, row, count in terms:
        for literal in row:
            coefficients[abs(literal)] += multiplier if literal > 0 else -multiplier
        constant += multiplier * (sum(x < 0 for x in row) - count)  # a negated literal is 1 - x
    return coefficients, constant


def ensure(follows: bool) -> None:
    if not follows:
        raise DoesNotFollow


def integer(value: Any) -> int:
    if type(value) is not int:
        raise TypeError("only integers are exact")
    if value.bit_length() > MOST_BITS:
        raise OverflowError
    return value


def integers_in(row: Any) -> list[int]:
    """A list that is not empty, judged in bulk. The caller must bound its integers."""
    require(type(row) is list and set(map(type, row)) == {int}, "this is no list of integers")
    return row


def literals_in(row: Any) -> list[int]:
    literals = [integer(literal) for literal in items(row)]
    if not all(0 < abs(literal) <= MAX_VARIABLES for literal in literals):
        raise ValueError("this is no literal")  # a larger one could give a clause another's key
    return literals
