"""Spanning forests. Link i joins the nodes `first[i]` and `second[i]`, which differ."""

import numpy as np

from satl0.base.arrays import Array


def spanning_forest(nodes: int, first: Array, second: Array) -> tuple[Array, Array]:
    """A mask of the links in the forest that prefers earlier links, and each node's root.

    This is Boruvka's algorithm: in each round, every tree joins another by its earliest link.
    """
    is_in_forest, links = np.zeros(len(first), bool), np.arange(len(first))
    parent = np.arange(nodes, dtype=np.int32)
    joined_by_round = []
    while len(links):
        earliest, numbers = np.full(nodes, len(links)), np.arange(len(links))
        np.minimum.at(earliest, first, numbers)
        np.minimum.at(earliest, second, numbers)
        trees = np.flatnonzero(earliest < len(links))
        chosen = earliest[trees]
        is_in_forest[links[chosen]] = True
        targets = first[chosen] + second[chosen] - trees
        # Of two trees that chose each other, the lower stays a root.
        joins = (earliest[targets] != chosen) | (targets < trees)
        trees, targets = trees[joins], targets[joins]
        parent[trees] = targets
        while not np.array_equal(further := parent[targets], targets):
            parent[trees] = targets = further
        joined_by_round.append(trees)
        first, second = parent.take(first), parent.take(second)
        is_between = np.flatnonzero(first != second)
        links, first, second = links[is_between], first[is_between], second[is_between]
    for trees in reversed(joined_by_round):
        parent[trees] = parent[parent[trees]]
    return is_in_forest, parent


def weight_across(
    nodes: int, first: Array, second: Array, is_in_forest: Array, weights: Array
) -> Array:
    """Without one of its links, a tree falls into two parts. For each link of the spanning forest,
    the weight of all the links between those parts, its own included."""
    ends = first[is_in_forest], second[is_in_forest]
    parent, leaves_first = _rooted(nodes, *ends)
    # A link leaves the subtrees that hold one of its ends, but not the place where those meet.
    meetings = _common_ancestors(parent, first, second)
    at_ends = np.bincount(first, weights, nodes) + np.bincount(second, weights, nodes)
    leaving, parents = (
        (at_ends - 2 * np.bincount(meetings, weights, nodes)).tolist(),
        parent.tolist(),
    )
    for node in leaves_first:
        leaving[parents[node]] += leaving[node]
    return np.array(leaving)[np.where(parent[ends[0]] == ends[1], *ends)]


def _rooted(nodes: int, first: Array, second: Array) -> tuple[Array, list[int]]:
    """Each node's parent in a forest, where a root is its own; and the others, children first.

    Leaves are plucked one by one. The sum of a leaf's remaining neighbours is its parent.
    """
    ends, other_ends = np.concatenate([first, second]), np.concatenate([second, first])
    degrees = np.bincount(ends, minlength=nodes).tolist()
    neighbour_sums = np.bincount(ends, other_ends, nodes).astype(np.int64).tolist()
    parents, plucked = list(range(nodes)), []
    for node in range(nodes):
        while degrees[node] == 1:
            parent = parents[node] = neighbour_sums[node]
            plucked.append(node)
            degrees[node] = 0
            degrees[parent] -= 1
            neighbour_sums[parent] -= node
            node = parent
    return np.array(parents, np.int32), plucked


def _common_ancestors(parent: Array, first: Array, second: Array) -> Array:
    """The lowest of each two nodes of one tree. `jumps[i]` leads 2^i steps toward the root."""
    jumps, depth = [parent], (parent != np.arange(len(parent))).astype(np.int32)
    while depth[jumps[-1]].any():
        depth += depth[jumps[-1]]
        jumps.append(jumps[-1][jumps[-1]])
    gap = depth[first] - depth[second]
    deep, other = np.where(gap > 0, first, second), np.where(gap > 0, second, first)
    for power, jump in enumerate(jumps):
        deep = np.where((np.abs(gap) >> power) & 1, jump.take(deep), deep)
    for jump in reversed(jumps):
        above_deep, above_other = jump.take(deep), jump.take(other)
        is_apart = above_deep != above_other
        deep, other = np.where(is_apart, above_deep, deep), np.where(is_apart, above_other, other)
    return np.where(deep == other, deep, parent[deep])
