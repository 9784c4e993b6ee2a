"""Unit propagation over clauses and exactly-one constraints, with a trail of reasons."""

from collections import defaultdict
from random import Random

from satl0.formula.formula import Formula
from satl0.runtime.deadline import Deadline

_LITERALS_BETWEEN_CLOCK_CHECKS = 1000


def forced_trail(formula: Formula, deadline: Deadline) -> list[tuple[int, int]]:
    """The trail that the formula's own units start."""
    has_units = any((block.rows.widths <= 1).any() for block in formula.blocks)
    return Propagation(formula, deadline).trail if has_units else []


class Propagation:
    """`trail` lists each implied literal with the row that implies it. The literal 0 is a conflict.

    Rows are numbered through the clauses, then the exactly-one constraints. Other kinds are left
    out, so the trail and a conflict hold for the formula, but a greedy assignment may not.
    """

    def __init__(self, formula: Formula, deadline: Deadline) -> None:
        clauses, constraints = formula.clauses, formula.exactly_one
        self._deadline = deadline
        self.rows = list(deadline.watching(clauses + constraints))
        self.clauses = len(clauses)
        self.true: set[int] = set()
        self.trail: list[tuple[int, int]] = []
        self._rows_with: dict[int, list[int]] = defaultdict(list)
        self._open = [len(row) for row in self.rows]  # literals not yet known to be false
        for number, row in deadline.watching(enumerate(self.rows)):
            for literal in row:
                self._rows_with[literal].append(number)
        for number, row in deadline.watching(enumerate(self.rows)):
            if len(row) <= 1 and not self.conflict:
                self.assign(row[0] if row else 0, number)

    @property
    def conflict(self) -> bool:
        return 0 in self.true

    def assign(self, literal: int, reason: int = -1) -> None:
        """Make a literal true, and all that follows from it."""
        pending = [(literal, reason)]
        while pending and not self.conflict:
            literal, reason = pending.pop()
            if literal in self.true:
                continue
            literal = 0 if -literal in self.true else literal
            self.true.add(literal)
            self.trail.append((literal, reason))
            if len(self.trail) % _LITERALS_BETWEEN_CLOCK_CHECKS == 0:
                self._deadline.check()
            for number in self._rows_with[literal]:
                if number >= self.clauses:
                    others = list(self.rows[number])
                    others.remove(literal)
                    pending += [(-other, number) for other in others]
            for number in self._rows_with[-literal]:
                self._open[number] -= 1
                if self._open[number] <= 1:
                    left = (other for other in self.rows[number] if -other not in self.true)
                    pending.append((next(left, 0), number))

    def satisfy_greedily(self, rng: Random) -> bool:
        """Decide a literal in each row that still needs one, with no backtracking."""
        for number in sorted(range(len(self.rows)), key=self._open.__getitem__):
            if not self.conflict and self.true.isdisjoint(self.rows[number]):
                left = [literal for literal in self.rows[number] if -literal not in self.true]
                self.assign(rng.choice(left))
        return not self.conflict
