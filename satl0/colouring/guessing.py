"""Heavy pieces by local search, which is quick but may overlook the best."""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.colouring.guessing_kernel import Guesser
from satl0.runtime.turns import Turns

SEARCHES = 30  # in a round
_STEPS, _STEPS_FOR_A_VERTEX = 300, 2  # in a search; a small graph gets fewer
_WHOLE_WEIGHT = 2**28  # as an integer; the kernel's sums must stay below 2^29
_SECONDS_FOR_A_VISIT = 1e-9  # of a vertex, in a step
_SECONDS_FOR_A_ROUND = 1e-4
# `varied_pieces` runs rounds of a few short searches, and then keeps the best pieces.
_ROUNDS_FOR_A_VERTEX, _SEARCHES_AT_ONCE, _QUICK_STEPS, _KEPT_FOR_A_VERTEX = 2, 4, 100, 3
_LIGHTER = 0.9  # a vertex's weight is multiplied by this for each piece that has it
_MEMORY = 0.97  # the decay, in a round, of the average weights by which the best are chosen


class Guessing:
    """A piece is a row of bools: a set of vertices of which no two are `adjacent`."""

    def __init__(self, adjacent: Array, rng: Generator) -> None:
        self._guesser, self._rng = Guesser(adjacent, int(rng.integers(2**63))), rng
        self._vertices = len(adjacent)
        self.is_left = np.ones(len(adjacent), bool)  # the others go into no new piece

    def heavy_pieces(
        self, weights: Array, starts: Array | None = None, steps: int = _STEPS
    ) -> Turns[Array]:
        """One search from each of the pieces in `starts`, or else each from a random vertex."""
        pieces = np.zeros((SEARCHES, self._vertices), bool) if starts is None else starts.copy()
        steps = min(steps, _STEPS_FOR_A_VERTEX * self._vertices)
        yield _SECONDS_FOR_A_ROUND + _SECONDS_FOR_A_VISIT * pieces.size * steps
        integers = (weights * (_WHOLE_WEIGHT / weights.sum())).astype(np.int32)
        self._guesser.improve(pieces, integers, steps)
        return self.filled(pieces)

    def varied_pieces(self) -> Turns[Array]:
        """Pieces that cover all vertices about equally often, by multiplicative weights.

        A vertex grows lighter each time that a piece has it. The weights so come near the dual's,
        and these pieces spare the linear program most of its rounds.
        """
        weights, recent, found = np.ones(self._vertices), np.zeros(self._vertices), []
        nothing = np.zeros((_SEARCHES_AT_ONCE, self._vertices), bool)
        for _ in range(_ROUNDS_FOR_A_VERTEX * self._vertices):
            found.append(pieces := (yield from self.heavy_pieces(weights, nothing, _QUICK_STEPS)))
            weights *= _LIGHTER ** pieces.sum(axis=0)
            weights /= weights.mean()
            recent = _MEMORY * recent + weights
        pieces = self.filled(np.concatenate(found))
        return pieces[np.argsort(-(pieces @ recent))[: _KEPT_FOR_A_VERTEX * self._vertices]]

    def filled(self, sets: Array) -> Array:
        """Distinct pieces that no vertex can join, each with much of one of these sets."""
        pieces = np.ascontiguousarray(sets & self.is_left)
        order = self._rng.permutation(np.flatnonzero(self.is_left))
        self._guesser.fill(pieces, order.astype(np.int32))
        return pieces[list({piece.tobytes(): i for i, piece in enumerate(pieces)}.values())]
