"""Work out which literals of different vertices stand for the same colour.

A vertex's literals come in any order. The clauses of an edge match each *position* in the row of
one end with a position in the row of the other, so a spanning forest carries the colours of one
vertex to all that it is connected with.
"""

from typing import NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.structure.forests import spanning_forest, weight_across

# Two or three forests mend a few stray matchings. Among many, the mending might never end.
_MOST_FORESTS = 8


class Exclusions(NamedTuple):
    """Distinct clauses of two literals, sorted by their two vertices and then by their positions.

    Pair p is of the vertices `lower[p]` and `higher[p]`, and has the next `sizes[p]` clauses.
    """

    lower: Array
    higher: Array
    sizes: Array
    lower_position: Array  # for each clause
    higher_position: Array


def colours_by_position(exclusions: Exclusions, vertices: int, colours: int) -> Array | None:
    """For each vertex, the colour at each position. None if no two vertices are matched.

    A stray matching in the forest, one that is no edge, mislabels all that lies beyond it. Most
    other matchings between its two sides then disagree with the labels, which gives it a negative
    `support`. In the next forest, one of those takes its place.
    """
    lower, higher, partners = _matchings(exclusions, colours)
    if not len(lower):
        return None
    # Literals are numbered row after row here.
    lower_literals = lower[:, None] * colours + np.arange(colours, dtype=np.int32)
    higher_literals = higher[:, None] * colours + partners
    order, most_agreeing = np.arange(len(lower)), 0
    for attempt in range(_MOST_FORESTS):
        in_forest = np.empty(len(lower), bool)
        in_forest[order], _ = spanning_forest(vertices, lower[order], higher[order])
        links = lower_literals[in_forest].ravel(), higher_literals[in_forest].ravel()
        _, roots = spanning_forest(vertices * colours, *links)
        agrees = (roots.take(lower_literals) == roots.take(higher_literals)).all(axis=1)
        if agrees.sum() > most_agreeing:
            most_agreeing, best_roots = agrees.sum(), roots
        if agrees.all():
            break
        support = np.zeros(len(lower))
        support[in_forest] = weight_across(vertices, lower, higher, in_forest, 2 * agrees - 1)
        if support.min() >= 0:
            break
        # First the forest's supported links, then the links that disagree, and last those with the
        # least support.
        stands = in_forest & (support >= 0)
        chance = np.random.default_rng(attempt).random(len(lower))
        order = np.lexsort((chance, -support, agrees, ~stands))
    # Connected vertices have the same roots, so the ranks of the roots can serve as colours.
    return best_roots.reshape(vertices, colours).argsort().argsort().astype(np.int32)


def _matchings(exclusions: Exclusions, colours: int) -> tuple[Array, Array, Array]:
    """The lower and the higher vertices of the pairs whose clauses match their positions one to
    one; and for each such pair, the partner of each of the lower vertex's positions."""
    sizes = exclusions.sizes
    is_full = sizes == colours
    is_kept = np.repeat(is_full, sizes)
    # With more extra clauses than an edge has of its own, a pair says little about the colours.
    is_crowded = (sizes > colours) & (sizes <= 2 * colours)
    if is_crowded.any():
        crowded = np.flatnonzero(np.repeat(is_crowded, sizes))
        offsets = np.repeat(np.arange(is_crowded.sum()) * colours, sizes[is_crowded])
        ends = exclusions.lower_position[crowded], exclusions.higher_position[crowded]
        is_kept[crowded[_thinned(offsets + ends[0], offsets + ends[1], colours)]] = True
        is_full = np.add.reduceat(is_kept, sizes.cumsum() - sizes) == colours
        is_kept &= np.repeat(is_full, sizes)
    own = exclusions.lower_position[is_kept].reshape(-1, colours)
    partners = exclusions.higher_position[is_kept].reshape(-1, colours)
    positions = np.arange(colours, dtype=np.int32)
    is_matched = ((own == positions) & (np.sort(partners) == positions)).all(axis=1)
    pairs = np.flatnonzero(is_full)[is_matched]
    return exclusions.lower[pairs], exclusions.higher[pairs], partners[is_matched]


def _thinned(left: Array, right: Array, colours: int) -> Array:
    """The numbers of some links from `left` to `right`, no two of which share an end. Each pair of
    vertices has `colours` numbers in a row for its ends.

    A link that is alone at one end must be in any full matching, so these go first.
    """
    links, taken, ends = np.arange(len(left)), [], max(left.max(), right.max()) + 1
    while len(links):
        is_forced = (np.bincount(left)[left] == 1) | (np.bincount(right)[right] == 1)
        if not is_forced.any():  # guess the first link of each pair
            is_forced = np.diff(left // colours, prepend=-1) > 0
        taken.append(links[is_forced])
        is_free = np.ones((2, ends), bool)
        is_free[0, left[is_forced]] = is_free[1, right[is_forced]] = False
        is_open = is_free[0, left] & is_free[1, right]
        links, left, right = links[is_open], left[is_open], right[is_open]
    return np.concatenate(taken)
