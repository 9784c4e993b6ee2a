"""Formulas on which CDCL runs for longer than any test, and Glucose seldom restarts."""

from itertools import combinations
from random import Random

from satl0.formula.formula import Formula


def pigeons(holes):
    seats = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    pairs = [[-a, -b] for hole in zip(*seats, strict=True) for a, b in combinations(hole, 2)]
    return Formula(seats + pairs)


def small_cover(vertices):
    """Half of the vertices must touch every edge of a random graph, which needs a few more."""
    rng, everyone = Random(0), list(range(1, vertices + 1))
    edges = [rng.sample(everyone, 2) for _ in range(3 * vertices)]
    return Formula(edges, at_most=[(everyone, vertices // 2)])
