"""Links: at-most-one rows that gain a literal, since binary clauses set it against each of theirs.

In a roster, a person has at most one post on a day, and each post implies "works on that day". So
at most one of the posts and "is off" is true, which ties a count of posts to a count of days.
"""

from collections import defaultdict

import numpy as np

from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows

_MOST_FOR_A_GROUP = 4  # keeps the links within a few times the size of the groups


def find_links(formula: Formula) -> Block:
    """Each row ends with the literal that it gained."""
    stated = formula.block(Kind.AT_MOST)
    groups = stated.rows.select((stated.bounds == 1) & (stated.rows.widths > 1))
    links: list[list[int]] = []
    if groups:
        pairs = -formula.clauses.table(2)
        pairs = np.vstack([pairs, pairs[:, ::-1]])
        rivals = defaultdict(set)
        for member, rival in pairs[np.isin(pairs[:, 0], groups.literals)].tolist():
            rivals[member].add(rival)
        for group in groups:
            common = set.intersection(*(rivals[member] for member in group))
            links += ([*group, literal] for literal in sorted(common)[:_MOST_FOR_A_GROUP])
    return Block(Kind.AT_MOST, Rows.of(links), np.ones(len(links), np.int64))
