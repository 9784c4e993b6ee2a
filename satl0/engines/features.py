"""The few cheap numbers by which a plan judges a formula."""

from dataclasses import dataclass

import numpy as np

from satl0.formula.formula import Formula

_DENSE_ENOUGH = 0.6  # constraints for each of their variables; below it the kernel is too large
_MOSTLY = 0.9  # encodings of real problems have many more short clauses than this leaves room for


@dataclass(frozen=True)
class Features:
    """`equations` counts the exactly-one constraints, and `unknowns` their variables. Pairs, which
    only rename a variable, are left out. A long clause has three literals or more."""

    equations: int = 0
    unknowns: int = 0
    clauses: int = 0
    long_clauses: int = 0

    @classmethod
    def of(cls, structured: Formula) -> "Features":
        constraints, widths = structured.exactly_one, structured.clauses.widths
        wide = constraints.select(constraints.widths >= 3)
        first_occurrences = np.diff(np.sort(np.abs(wide.literals)), prepend=0)
        return cls(
            equations=len(wide),
            unknowns=int(np.count_nonzero(first_occurrences)),
            clauses=len(widths),
            long_clauses=int(np.count_nonzero(widths >= 3)),
        )

    @property
    def is_linear(self) -> bool:
        """Whether the equations alone leave few choices."""
        return self.equations > _DENSE_ENOUGH * self.unknowns

    @property
    def looks_random(self) -> bool:
        return not self.equations and self.long_clauses >= _MOSTLY * max(self.clauses, 1)
