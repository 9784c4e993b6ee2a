"""From weights on the vertices to a proof that so many colours are too few.

If no piece has as much as a k-th of the whole weight, then k pieces can't hold all the vertices.
The weights are rounded to integers, so that the proof is exact (Held, Cook and Sewell 2012). An
exhaustive search then shows that no piece is too heavy, and the certificate holds its tree.
"""

from typing import NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.colouring.weighing_kernel import Weigher
from satl0.runtime.turns import SLICE, Turns

# In the trees of one certificate, whose check then takes about 10 s. In a random graph of density
# 0.5 that is enough for about 300 vertices, or for 500 with equal weights.
MOST_TREE_ENTRIES = 4_000_000
WORK_IN_A_SLICE = 10_000_000
_MOST_COUNTEREXAMPLES = 30
# The slack is the whole weight less the colours. Rounding must keep this share of it, since the
# tree grows as the slack shrinks.
_SLACK_KEPT = 0.9


class WeightBound(NamedTuple):
    """The `tree` shows that so many `colours` can't hold these `vertices` with these `weights`."""

    colours: int
    vertices: Array
    weights: Array
    tree: Array


class Attempt(NamedTuple):
    """A bound, or the pieces that are too heavy for one; or neither, if the tree grew too large."""

    bound: WeightBound | None
    too_heavy: Array


def weigh(adjacent: Array, weights: Array, colours: int) -> Turns[Attempt]:
    """The weights add up to more than `colours`, and no piece is known to weigh more than 1."""
    weights = _as_integers(weights, colours)
    vertices = np.flatnonzero(weights)
    among = adjacent[np.ix_(vertices, vertices)]
    order = np.lexsort((among.sum(axis=1), -weights[vertices]))
    vertices, among = vertices[order], among[np.ix_(order, order)]
    weights = weights[vertices]
    weigher = Weigher(among, weights, (int(weights.sum()) - 1) // colours, MOST_TREE_ENTRIES)
    found = np.zeros((0, len(vertices)), bool)
    while not (len(found) or weigher.is_done or weigher.entries > MOST_TREE_ENTRIES):
        found, work = weigher.run(WORK_IN_A_SLICE, _MOST_COUNTEREXAMPLES)
        yield SLICE * work / WORK_IN_A_SLICE
    too_heavy = np.zeros((len(found), len(adjacent)), bool)
    too_heavy[:, vertices] = found
    if len(found) or weigher.entries > MOST_TREE_ENTRIES:
        return Attempt(None, too_heavy)
    return Attempt(WeightBound(colours, vertices, weights, weigher.tree), too_heavy)


def _as_integers(weights: Array, colours: int) -> Array:
    """Rounded down, so that no piece gains weight, and as coarsely as the bound allows."""
    needed, unit = colours + _SLACK_KEPT * (weights.sum() - colours), 10
    while (integers := (weights * unit).astype(np.int64)).sum() < needed * unit:
        unit *= 10
    return integers // np.gcd.reduce(integers)
