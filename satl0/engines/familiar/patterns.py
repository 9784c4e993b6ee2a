"""A 0/1 matrix X whose columns, the patterns, fall into blocks on separate variables.

It multiplies with NumPy alone: importing SciPy would cost more than a solve with it does.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from satl0.base.arrays import Array

FLIP_CHANCE = 0.002  # that a variable strays from its pattern
NEW_CHANCE = 0.05  # that a block shows a pattern never seen

Block = tuple[Array, Array, Array]  # its variables, its patterns as rows, how often each was seen


@dataclass(frozen=True, eq=False)
class Patterns:
    """X has ones at (`rows`, `columns`). Block b's patterns begin at column `starts[b]`."""

    block_of_variable: Array
    starts: Array
    counts: Array
    rows: Array
    columns: Array

    @classmethod
    def from_blocks(cls, blocks: Sequence[Block]) -> "Patterns":
        block_of_variable = np.zeros(sum(len(variables) for variables, _, _ in blocks), int)
        starts = np.cumsum([0, *(len(counts) for _, _, counts in blocks[:-1])])
        rows, columns = [], []
        for block, (variables, patterns, _) in enumerate(blocks):
            block_of_variable[variables] = block
            pattern, place = np.nonzero(patterns)
            rows.append(variables[place])
            columns.append(starts[block] + pattern)
        counts = np.concatenate([counts for _, _, counts in blocks])
        return cls(block_of_variable, starts, counts, np.concatenate(rows), np.concatenate(columns))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.block_of_variable), len(self.counts)

    @cached_property
    def block_of_pattern(self) -> Array:
        return np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=self.shape[1]))

    @cached_property
    def sizes(self) -> Array:
        """The number of variables in each block."""
        return np.bincount(self.block_of_variable)

    @cached_property
    def prior(self) -> Array:
        """Each pattern's share of its block's sightings."""
        return self.counts / self.block_sums(self.counts)[self.block_of_pattern]

    def times(self, w: Array) -> Array:
        return np.bincount(self.rows, w[self.columns], self.shape[0])

    def transposed_times(self, x: Array) -> Array:
        return np.bincount(self.columns, x[self.rows], self.shape[1])

    def block_sums(self, w: Array) -> Array:
        return np.add.reduceat(w, self.starts)
