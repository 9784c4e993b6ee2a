"""The student's own lessons: solve l1 over the pieces so far, and learn those that its dual wants.

The dual gives each vertex a weight. A piece that weighs more than 1 would lower the l1 value. If
there is no such piece, the whole weight is a lower bound on the colours. This is column generation
for the fractional chromatic number (Mehrotra and Trick 1996).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from satl0.algebra.covering import Covering, Solution
from satl0.base.arrays import Array
from satl0.colouring.guessing import SEARCHES, Guessing
from satl0.colouring.weighing import WeightBound, weigh
from satl0.runtime.turns import Turns

TOLERANCE = 1e-5  # a hundred times HiGHS's own
# Idle pieces slow the linear program. With more than the first number of pieces for each vertex, it
# is cut back to the second.
_MOST_PIECES, _PIECES_KEPT = 4, 2


@dataclass(eq=False)
class Course:
    """What the lessons on a graph and on all its sub-problems share."""

    rng: Generator
    after_a_solve: Callable[[], object]
    pieces_learnt: int = 0


class Knowledge(NamedTuple):
    """What lessons start from: sets of vertices that may make good pieces, and likely weights."""

    pieces: Array
    weights: Array

    def among(self, is_kept: Array) -> "Knowledge":
        return Knowledge(self.pieces[:, is_kept], self.weights[is_kept])


class Lessons:
    """The l1 problem of one graph. Its work can be left at any turn, and taken up again.

    `weights` are the best so far, scaled so that the heaviest piece that was met weighs 1. `value`
    is the latest l1 value. It `is_learnt` when no piece is found that would lower that.
    """

    def __init__(self, adjacent: Array, course: Course) -> None:
        self.adjacent, self.course = adjacent, course
        self.weights = np.ones(len(adjacent))
        self.value: float | None = None
        self.is_learnt = False
        self._guessing = Guessing(adjacent, course.rng)
        self._program: Covering | None = None
        self._first_pieces = adjacent[:0]  # until there is a program to hold them
        self._needs_variety = True
        self._solution: Solution | None = None
        self._too_hard = math.inf  # the fewest colours whose proof grew too large

    @classmethod
    def begin(
        cls, adjacent: Array, course: Course, known: Knowledge | None = None
    ) -> Turns["Lessons"]:
        """With nothing `known` the weights start equal, which often gives the bound at once."""
        self = cls(adjacent, course)
        if known:
            self._first_pieces, self._needs_variety = self._guessing.filled(known.pieces), False
            if known.weights.any():
                self.weights = known.weights
        self._add((yield from self._guessing.heavy_pieces(self.weights)))
        self.weights = self.weights / (self.pieces @ self.weights).max()
        return self

    @property
    def pieces(self) -> Array:
        return self._program.columns if self._program else self._first_pieces

    @property
    def largest(self) -> int:
        """The most vertices in one of the pieces."""
        return int(self.pieces.sum(axis=1).max())

    def solution(self) -> Turns[Solution]:
        if self._program is None:
            if self._needs_variety:
                self._add(varied := (yield from self._guessing.varied_pieces()))
                self._reckon_with(varied)
                self._needs_variety = False
            alone = np.eye(len(self.adjacent), dtype=bool)[~self.pieces.any(axis=0)]
            self._add(self._guessing.filled(alone))  # so that each vertex is in some piece
            self._program = Covering(self.pieces)
        if self._solution is None:
            self._solution = yield from self._program.solve()
            self.value = self._solution.value
            self.course.after_a_solve()
        return self._solution

    def knowledge(self, solution: Solution) -> Knowledge:
        """For a sub-problem: the pieces in use, and those that come nearest to being used."""
        best = np.argsort(solution.excess - solution.z)[: _PIECES_KEPT * len(self.adjacent)]
        return Knowledge(self.pieces[best], self.weights)

    def learn(self) -> Turns[None]:
        """One round of new pieces."""
        solution = yield from self.solution()
        duals, in_use = solution.duals, np.flatnonzero(solution.z > 0)
        starts = self.pieces[self.course.rng.choice(in_use, SEARCHES)]
        found = yield from self._guessing.heavy_pieces(duals, starts)
        self._reckon_with(found)
        self.weights = max(self.weights, duals / max(1, (found @ duals).max()), key=np.sum)
        if len(wanted := found[found @ duals > 1 + TOLERANCE]):
            self._add(wanted)
        else:
            self.is_learnt = True

    def refute(self, least: int, most: int) -> Turns[WeightBound | None]:
        """A proof that some number of colours from `least` to `most` is too few, if l1 has one."""
        while True:
            colours = min(math.ceil(self.weights.sum() - TOLERANCE) - 1, most)
            # A proof that was too large may shrink once the weights are at their best.
            if colours >= least and (colours < self._too_hard or self.is_learnt):
                bound, overlooked = yield from weigh(self.adjacent, self.weights, colours)
                if bound:
                    return bound
                if len(overlooked):
                    self._reckon_with(found := self._guessing.filled(overlooked))
                    self._add(found)
                    continue
                self._too_hard = colours
            if self.is_learnt or (yield from self.solution()).value < least + TOLERANCE:
                return None
            yield from self.learn()

    def leave_out(self, is_coloured: Array) -> None:
        """Go on without these vertices. That is quicker than new lessons, but can't be undone."""
        assert self._program
        self._program.excuse(np.flatnonzero(is_coloured))
        self._guessing.is_left &= ~is_coloured
        self.weights = np.where(is_coloured, 0, self.weights)
        self._solution, self.is_learnt = None, False

    def rest(self) -> None:
        """Keep the pieces but free the linear program, as a graph may have thousands of parts."""
        self._first_pieces, self._program, self._solution = self.pieces, None, None

    def _reckon_with(self, found: Array) -> None:
        """Scale the weights down, so that none of these pieces weighs more than 1."""
        self.weights = self.weights / max(1, (found @ self.weights).max())

    def _add(self, pieces: Array) -> None:
        self.course.pieces_learnt += len(pieces)
        if self._program is None:
            self._first_pieces = np.concatenate([self._first_pieces, pieces])
            return
        if self._solution and len(self.pieces) > _MOST_PIECES * len(self.adjacent):
            excess = self._solution.excess
            last_kept = np.sort(excess)[_PIECES_KEPT * len(self.adjacent)]
            self._program.drop(excess > max(last_kept, TOLERANCE))
        self._program.add(pieces)
        self._solution, self.is_learnt = None, False
