"""The few cheap questions by which an engine judges whether a formula suits it."""

from functools import cached_property

import numpy as np

from satl0.base.arrays import distinct
from satl0.formula.blocks import Kind
from satl0.schedule import policy
from satl0.structure.found import Structure
from satl0.structure.multiplicities import needs_multiplicities


class Features:
    """Each is worked out when it is first asked for."""

    def __init__(self, structure: Structure) -> None:
        self._structure, self._formula = structure, structure.formula
        self.literals = structure.formula.size

    @cached_property
    def looks_random(self) -> bool:
        """Nearly all constraints are clauses of one width, which is three or more."""
        commonest = np.bincount(self._formula.clauses.widths)[3:].max(initial=0)
        return bool(commonest > policy.NEARLY_ALL * self._formula.constraints)

    @cached_property
    def pairs(self) -> int:
        """The clauses of two literals."""
        return int((self._formula.clauses.widths == 2).sum())

    @property
    def is_mostly_pairs(self) -> bool:
        """Most literals are in clauses of two, as where large at-most groups are spelt out."""
        return 2 * self.pairs > policy.MOST * self.literals

    @cached_property
    def is_a_colouring(self) -> bool:
        """Most constraints spell one out. A pigeonhole is one too, but it is left to counting."""
        most = policy.MOST * self._formula.constraints
        form = self._structure.colouring if self.pairs > most else None
        return form is not None and form.covered > most and not form.graph.is_cliques

    @property
    def is_only_a_colouring(self) -> bool:
        """It has no other constraints, any of which might be what decides the answer."""
        form = self._structure.colouring if self.is_a_colouring else None
        return form is not None and form.covered == self._formula.constraints

    @cached_property
    def is_mostly_xors(self) -> bool:
        """Most constraints are XORs, or clauses that spell one out."""
        _, covered = self._structure.xors
        return bool(
            len(self._formula.xor) + covered.sum() > policy.MOST * self._formula.constraints
        )

    @cached_property
    def counted_literals(self) -> int:
        """The literals in at-most rows that allow several true ones and need several false ones."""
        block = self._formula.block(Kind.AT_MOST)
        return int(block.rows.widths[block.has_to_count].sum())

    @property
    def has_bare_bounds(self) -> bool:
        """It has rows with counted literals, and wasn't given as options and items.

        It is then more often a roster than a puzzle. In a roster, a search that learns nothing can
        spend very long below one bad choice.
        """
        return bool(self.counted_literals) and self._formula.names is None

    @property
    def is_like_a_roster(self) -> bool:
        """Many literals are in bounds such as "at most 5 of 20", at which CDCL is poor."""
        return self.counted_literals > policy.COUNTED * self.literals

    @cached_property
    def equations(self) -> int:
        """The exactly-one constraints, without the pairs, which only rename a variable."""
        return int((self._structure.with_exactly_one.exactly_one.widths > 2).sum())

    @cached_property
    def _unknowns(self) -> int:
        rows = self._structure.with_exactly_one.exactly_one
        return len(distinct(np.abs(rows.select(rows.widths > 2).literals)))

    @property
    def is_pinned(self) -> bool:
        """There are nearly as many equations as variables in them, so they leave few choices."""
        return self.equations > policy.PINNED * self._unknowns

    @property
    def is_linear(self) -> bool:
        """It is pinned, and most of its variables are in the equations."""
        return self.is_pinned and self._unknowns > policy.MOST * len(self._formula.used)

    @cached_property
    def is_like_a_cover(self) -> bool:
        """Exactly-one constraints leave real choices, and the clauses mostly forbid pairs."""
        formula = self._structure.with_exactly_one
        if not formula.exactly_one or formula.xor or self.has_multiplicities or self.is_pinned:
            return False
        return bool((formula.clauses.widths > 2).sum() <= self.equations)

    @property
    def is_cover(self) -> bool:
        """It is like a cover, and its clauses are only a small part of it."""
        return self.is_like_a_cover and self._is_mostly_items

    @property
    def is_cover_with_multiplicities(self) -> bool:
        return self.has_multiplicities and not self._formula.xor and self._is_mostly_items

    @cached_property
    def has_multiplicities(self) -> bool:
        return needs_multiplicities(self._formula)

    @cached_property
    def _is_mostly_items(self) -> bool:
        """Most literals are outside the clauses. Units don't count."""
        formula = self._structure.with_exactly_one
        outside = formula.size - len(formula.clauses.literals)
        in_clauses = formula.clauses.widths[formula.clauses.widths > 1].sum()
        return bool(outside >= policy.MOST * (outside + in_clauses))
