"""Heavy pieces and large cliques by local search, which is quick but may overlook the best."""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.colouring.guessing_kernel import Guesser
from satl0.runtime.turns import Turns

SEARCHES = 30  # in a round
_MOST_STEPS, _STEPS_FOR_A_VERTEX = 300, 2  # in a search
_WHOLE_WEIGHT = 2**28  # as an integer; the kernel's sums must stay below 2^29
_SECONDS_FOR_A_VISIT = 1e-9  # of a vertex, in a step
_SECONDS_FOR_A_ROUND = 3e-4
_VERTICES_FOR_A_CLIQUE_ROUND = 100


class Guessing:
    """A piece is a row of bools: a set of vertices of which no two are `adjacent`."""

    def __init__(self, adjacent: Array, rng: Generator) -> None:
        self._guesser, self._rng = Guesser(adjacent, int(rng.integers(2**63))), rng
        self._vertices = len(adjacent)

    def heavy_pieces(self, weights: Array, starts: Array | None = None) -> Turns[Array]:
        """One search from each of the pieces in `starts`, or else each from a random vertex."""
        pieces = np.zeros((SEARCHES, self._vertices), bool) if starts is None else starts.copy()
        steps = min(_MOST_STEPS, _STEPS_FOR_A_VERTEX * self._vertices)
        yield _SECONDS_FOR_A_ROUND + _SECONDS_FOR_A_VISIT * pieces.size * steps
        integers = (weights * (_WHOLE_WEIGHT / weights.sum())).astype(np.int32)
        self._guesser.improve(pieces, integers, steps)
        return self.filled(pieces)

    def filled(self, sets: Array) -> Array:
        """Distinct pieces that no vertex can join, each with much of one of these sets."""
        pieces = np.array(sets, order="C")
        self._guesser.fill(pieces, self._rng.permutation(self._vertices).astype(np.int32))
        return pieces[list({piece.tobytes(): i for i, piece in enumerate(pieces)}.values())]


def large_clique(adjacent: Array, rng: Generator) -> Turns[Array]:
    """Its vertices. A clique is a piece of the graph that has just the missing edges."""
    guessing = Guessing(~(adjacent | np.eye(len(adjacent), dtype=bool)), rng)
    largest = np.zeros(0, int)
    for _ in range(1 + len(adjacent) // _VERTICES_FOR_A_CLIQUE_ROUND):
        cliques = yield from guessing.heavy_pieces(np.ones(len(adjacent)))
        largest = max(largest, np.flatnonzero(cliques[cliques.sum(axis=1).argmax()]), key=len)
    return largest
