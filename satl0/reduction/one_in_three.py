"""Reduce any formula to 1-in-3-SAT: every constraint has three distinct variables.

Constraints are put in a canonical order first, so that a stored student still fits an instance
whose clauses were reordered. For the same reason, changing a gadget breaks stored students.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.exactly_one import find_exactly_one


@dataclass(frozen=True)
class OneInThree:
    """The source's variables keep their numbers, and the fresh ones follow them.

    Each fresh variable is the conjunction of the earlier literals in its definition.
    """

    formula: Formula
    source_variables: int
    definitions: list[tuple[int, ...]]

    def extend(self, true_variables: Array) -> Array:
        """From the true variables in a model of the source to those in a model of `formula`."""
        true = set(true_variables.tolist())
        for variable, literals in enumerate(self.definitions, self.source_variables + 1):
            for literal in literals:  # several times faster than `all`
                if (abs(literal) in true) != (literal > 0):
                    break
            else:
                true.add(variable)
        return np.array(sorted(true), np.int64)


def to_one_in_three(formula: Formula) -> OneInThree:
    clauses, constraints = find_exactly_one(formula).only(Kind.CLAUSE, Kind.EXACTLY_ONE)
    gadgets = _Gadgets(formula.variables)
    for literals in _canonical(constraints):
        gadgets.exactly_one(literals)
    for literals in _canonical(set(clause) for clause in clauses):
        if len({abs(literal) for literal in literals}) == len(literals):  # no tautology
            gadgets.clause(literals)
    if not gadgets.triples:  # a linear system needs at least one row
        gadgets.clause([gadgets.fresh()])
    # As an array, since fresh variables may pass the limit that holds for a user's own.
    triples = Rows.from_table(np.array(gadgets.triples))
    reduced = Formula(exactly_one=triples, variables=formula.variables)
    return OneInThree(reduced, formula.variables, gadgets.definitions)


def estimated_variables(formula: Formula) -> int:
    """About how many variables the reduction makes, without running it on the formula."""
    clauses, constraints = formula.only(Kind.CLAUSE, Kind.EXACTLY_ONE)
    fresh = _fresh_variables(_Gadgets.clause, clauses.widths)
    return len(formula.used) + fresh + _fresh_variables(_Gadgets.exactly_one, constraints.widths)


def _fresh_variables(gadget: Callable[["_Gadgets", list[int]], None], widths: Array) -> int:
    """Try the gadget on narrow rows. From three literals on, each more adds the same link."""
    sizes = []
    for width in range(5):
        gadgets = _Gadgets(width)
        gadget(gadgets, list(range(1, width + 1)))
        sizes.append(len(gadgets.definitions))
    narrow = np.minimum(widths, 3)
    return int(np.take(sizes, narrow).sum() + (sizes[4] - sizes[3]) * (widths - narrow).sum())


def _canonical(rows: Iterable[Iterable[int]]) -> list[list[int]]:
    return sorted(sorted(sorted(row), key=abs) for row in rows)


class _Gadgets:
    def __init__(self, variables: int) -> None:
        self.variables = variables
        self.triples: list[tuple[int, ...]] = []
        self.definitions: list[tuple[int, ...]] = []

    def fresh(self, *conjunction: int) -> int:
        self.definitions.append(conjunction)
        return self.variables + len(self.definitions)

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
        distinct = []
        for literal in literals:
            distinct.append(self._copy(literal) if abs(literal) in seen else literal)
            seen.add(abs(literal))
        if len(distinct) >= 3:
            self.triples += map(tuple, self._chain(distinct))
            return
        self.clause(distinct)
        if len(distinct) == 2:
            self.clause([-literal for literal in distinct])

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
