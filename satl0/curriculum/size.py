"""Refuse a curriculum that is too large, before any of it is drawn."""

from satl0.base import limits
from satl0.base.arrays import Matrix


def require_sizes(depth: int | None, columns: int | None, samples: int | None) -> None:
    """Check each size against its own limit. One that is None is chosen later, to suit A."""
    if depth:
        limits.require_count("depth", depth, limits.MAX_DEPTH)
    if columns:
        limits.require_count("columns", columns, limits.MAX_COLUMNS)
    if samples:
        limits.require_count("samples", samples, limits.MAX_SAMPLES)


def tree_entries(A: Matrix, depth: int, vectors: int = 0, code_length: int = 0) -> int:
    """About how many numbers a tree holds whose nodes have so many samples and columns.

    The nodes of a level share A's rows and columns out among them, but each has an index over all.
    """
    length, levels = sum(map(int, A.shape)), int(depth) + 1
    nodes: int = 2**levels - 1
    return nodes * length + int(vectors) * (levels * length + nodes * int(code_length))


def require_room(entries: int) -> None:
    what, remedy = "numbers in this instance's curriculum", "the samples or the depth"
    limits.require_at_most(what, entries, limits.MAX_TREE_ENTRIES, remedy)
