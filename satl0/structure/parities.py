"""The equations modulo 2 that a formula holds, and what is left of it beside them.

They come from stated XORs, from XORs that clauses spell out (xors.py), and from exact counts:
exactly-one rows, and exactly-k rows that stand as two at-most rows.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.steps import ParityStep
from satl0.structure.found import Structure

_FEW_COUNTED_LITERALS = 10_000  # are eliminated in hundredths of a second, however they overlap


@dataclass(frozen=True, eq=False)
class Parities:
    """The equations are the `xors`, then the `counted` rows, which have `counts` true literals.

    The formula is equivalent to the `xors` with the `rest`, which implies the counted rows.
    """

    xors: Rows
    counted: Rows
    counts: list[int]
    rest: Formula

    @classmethod
    def of(cls, structure: Structure) -> "Parities":
        formula, exactly_one = structure.formula, structure.with_exactly_one.exactly_one
        found, covered = structure.xors
        xors = found + formula.xor
        others = [block for block in formula.blocks if block.kind not in (Kind.CLAUSE, Kind.XOR)]
        clauses = formula.clauses.select(~covered) if found else formula.clauses
        rest = Formula.of_blocks([Block(Kind.CLAUSE, clauses), *others], formula.variables)
        # The narrow rows that clauses spell out are among the XORs already.
        ones = exactly_one.select(exactly_one.widths > 2)
        ones += formula.exactly_one.select(formula.exactly_one.widths <= 2)
        exact = _exact_counts(formula)
        counted = ones + Rows.of(list(exact))
        if not _is_worth_eliminating(counted, xors):
            return cls(xors, Rows.of([]), [], rest)
        return cls(xors, counted, [1] * len(ones) + list(exact.values()), rest)

    def equations(self) -> tuple[list[set[int]], list[int]]:
        """Each equation's variables, and their sum."""
        true = np.array([1] * len(self.xors) + self.counts, np.int64)
        return as_equations(self.xors + self.counted, true)

    def step(self, numbers: Iterable[int]) -> ParityStep:
        """The step of a certificate that adds up these equations."""
        xors, counts = [], []
        for number in numbers:
            if (at := number - len(self.xors)) < 0:
                xors.append(self.xors[number])
            else:
                counts.append((self.counted[at], self.counts[at]))
        return {"rule": "parity", "xors": xors, "counts": counts}


def as_equations(rows: Rows, true: Array | int = 1) -> tuple[list[set[int]], list[int]]:
    """For rows that have so many true literals modulo 2: each one's variables, and their sum."""
    sums = (true + rows.count(rows.literals < 0)) % 2
    return list(map(_odd_ones, Rows(np.abs(rows.literals), rows.starts))), sums.tolist()


def _odd_ones(variables: list[int]) -> set[int]:
    """A variable that occurs twice cancels."""
    if len(odd := set(variables)) < len(variables):
        odd = set()
        for variable in variables:
            odd ^= {variable}
    return odd


def _exact_counts(formula: Formula) -> dict[tuple[int, ...], int]:
    """The rows with at most k true literals, and at most all but k false ones."""
    bounds: dict[tuple[int, ...], int] = {}
    for literals, bound in formula.at_most:
        row = tuple(sorted(literals))
        bounds[row] = min(bound, bounds.get(row, bound))
    exact = {}
    for row, bound in bounds.items():
        opposite = tuple(-literal for literal in reversed(row))
        if row >= opposite and bounds.get(opposite) == len(row) - bound:
            exact[row] = bound
    return exact


def _is_worth_eliminating(counted: Rows, xors: Rows) -> bool:
    """Whether the exact counts are cheap to eliminate. Many rows become dense, as in a large exact
    cover, unless no variable is in more than two of them."""
    if len(counted.literals) <= max(_FEW_COUNTED_LITERALS, len(xors.literals)):
        return True
    variables = np.sort(np.abs(counted.literals))
    return not (variables[2:] == variables[:-2]).any()
