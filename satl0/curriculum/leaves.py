"""Split the variables into leaves that a student with no knowledge can solve.

A leaf's samples have only one solution when C - D has full column rank on its variables. On
randomly chosen leaves it often hasn't, and wrong solutions then pass the grader. Variables that
share no constraint guarantee full rank, so the split is a greedy, balanced graph colouring. It
needn't be a proper colouring: a leaf is accepted if its equations can be solved for one variable
after another. If some leaf's can't, the colouring starts again with more leaves.
"""

from itertools import pairwise
from math import inf

import numpy as np
from numpy.random import Generator
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.runtime.deadline import Deadline


def colour_leaves(E: Sparse, at_least: int, rng: Generator, deadline: Deadline) -> list[Array]:
    """Leaves of equal size, give or take a few, on each of which E has full column rank.

    There are more than `at_least` only where the constraints leave no choice.
    """
    pattern = sparse.csr_array(E != 0, dtype=np.float32)
    shared = sparse.csr_array(pattern.T) @ pattern
    needed = shared.diagonal() > 0  # nothing determines a variable in no constraint
    count = at_least
    while True:
        deadline.check()
        colours = _colour(shared, count, rng, deadline)
        leaves = [np.flatnonzero(colours == colour) for colour in range(count)]
        if all(len(J) and _is_triangular(pattern[:, J[needed[J]]], deadline) for J in leaves):
            return leaves
        count = min(count + 1 + count // 8, E.shape[1])


def _colour(shared: Sparse, count: int, rng: Generator, deadline: Deadline) -> Array:
    """Each variable's leaf. Variables choose in turn, those with the most neighbours first.

    Neighbours are variables that share a constraint. A variable takes the leaf that has the fewest
    of its neighbours, and of those the emptiest. It also avoids the sibling of a neighbour's leaf,
    since a whole gadget under one parent would give some of that parent's samples two l1
    minimisers. The leaves 2k and 2k + 1 count as siblings.
    """
    n, degrees = shared.shape[0], np.diff(shared.indptr)
    order = np.lexsort((rng.random(n), -degrees))
    # From here on variables go by their turn, and each lists only the neighbours before it.
    turn = np.empty(n, np.int32)
    turn[order] = np.arange(n)
    in_turn = shared[order]
    others = turn[in_turn.indices]
    earlier = np.flatnonzero(others < np.repeat(np.arange(n), degrees[order]))
    starts, neighbours = earlier.searchsorted(in_turn.indptr).tolist(), others[earlier].tolist()
    # The cost of joining the sibling of this variable's leaf. It is highest for variables with few
    # neighbours, such as those inside a gadget.
    sibling_cost = (n // np.maximum(degrees[order], 1)).tolist()
    colours: list[int] = []
    loads = [0] * count + [inf] * (count % 2)  # an odd last leaf gets an unusable sibling
    for start, end in deadline.watching(pairwise(starts)):
        cost = loads.copy()
        for neighbour in neighbours[start:end]:
            colour = colours[neighbour]
            cost[colour] += n
            cost[colour ^ 1] += sibling_cost[neighbour]
        best = cost.index(min(cost))
        colours.append(best)
        loads[best] += 1
    return np.array(colours)[turn]


def _is_triangular(pattern: Sparse, deadline: Deadline) -> bool:
    """Whether rows with a single unknown determine all columns, one after another."""
    unknown = np.ones(pattern.shape[1], np.float32)
    while unknown.any():
        deadline.check()
        solved = (pattern.T @ (pattern @ unknown == 1) > 0) & (unknown > 0)
        if not solved.any():
            return False
        unknown[solved] = 0
    return True
