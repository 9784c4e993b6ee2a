"""The few cheap numbers by which a plan judges a formula."""

from dataclasses import dataclass

import numpy as np

from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula

_DENSE_ENOUGH = 0.6  # constraints for each of their variables; below it the kernel is too large
_NEARLY_SQUARE = 0.8  # the same ratio, from which the equations do more than any search for a cover
_FEW_CLAUSES = 0.25  # literals in clauses for each in a row; beyond it CDCL has the better view
_MOSTLY = 0.9  # encodings of real problems have many more short clauses than this leaves room for
_SMALL = 5000  # literals; the searches for structure and CDCL's loading then take milliseconds
_ROWS = (Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.COLOURED)


@dataclass(frozen=True)
class Features:
    """`equations` counts the exactly-one constraints, and `unknowns` their variables. Pairs, which
    only rename a variable, are left out. A long clause has three literals or more.

    `row_literals` counts those of all exactly-one, at-most and coloured rows, and `clause_literals`
    those of the clauses that aren't units. `has_rows` asks for an exactly-one row, and no XOR.
    `has_one_width` says that nearly all clauses are equally long. `is_matching` says that no
    variable is in more than two equations, as with dominoes or pigeons. `counted_literals` are
    those of the at-most rows that allow several literals to be true, and need several to be false.
    """

    equations: int = 0
    unknowns: int = 0
    clauses: int = 0
    long_clauses: int = 0
    has_rows: bool = False
    row_literals: int = 0
    clause_literals: int = 0
    has_one_width: bool = False
    is_matching: bool = False
    counted_literals: int = 0

    @classmethod
    def of(cls, structured: Formula) -> "Features":
        constraints, widths = structured.exactly_one, structured.clauses.widths
        wide = constraints.select(constraints.widths >= 3)
        occurrences = np.sort(np.abs(wide.literals))
        first_occurrences = np.diff(occurrences, prepend=0)
        at_most = structured.block(Kind.AT_MOST)
        is_counted = (at_most.bounds > 1) & (at_most.bounds < at_most.rows.widths - 1)
        return cls(
            equations=len(wide),
            unknowns=int(np.count_nonzero(first_occurrences)),
            clauses=len(widths),
            long_clauses=int(np.count_nonzero(widths >= 3)),
            has_rows=bool(constraints) and not structured.block(Kind.XOR).rows,
            row_literals=sum(len(structured.block(kind).rows.literals) for kind in _ROWS),
            clause_literals=int(widths[widths > 1].sum()),
            has_one_width=bool(np.bincount(widths, minlength=1).max() >= _MOSTLY * len(widths)),
            is_matching=bool(wide) and not (occurrences[2:] == occurrences[:-2]).any(),
            counted_literals=int(at_most.rows.widths[is_counted].sum()),
        )

    @property
    def is_small(self) -> bool:
        return self.row_literals + self.clause_literals <= _SMALL

    @property
    def has_large_counts(self) -> bool:
        return self.counted_literals > _SMALL

    @property
    def is_linear(self) -> bool:
        """Whether the equations alone leave few choices."""
        return self.equations > _DENSE_ENOUGH * self.unknowns

    @property
    def is_nearly_a_cover(self) -> bool:
        """Rows that leave real choices, beside clauses that mostly forbid pairs."""
        is_pinned = self.equations > _NEARLY_SQUARE * self.unknowns
        return self.has_rows and not is_pinned and self.long_clauses <= self.equations

    @property
    def is_cover(self) -> bool:
        """Such rows, and little else."""
        return self.is_nearly_a_cover and self.clause_literals <= _FEW_CLAUSES * self.row_literals

    @property
    def looks_random(self) -> bool:
        return not self.equations and self.long_clauses >= _MOSTLY * max(self.clauses, 1)
