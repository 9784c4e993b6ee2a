"""The sparse codes Z of a node's easy samples.

Their non-zeros are -1 and 1. A class with integer columns then has integer solutions, which the
student can round and check exactly.
"""

import numpy as np
from numpy.random import Generator
from scipy import sparse

from satl0.base.arrays import Sparse
from satl0.curriculum.columns import random_signs
from satl0.sparse.small_integers import compressed


def sparse_codes(columns: int, samples: int, sparsity: tuple[int, int], rng: Generator) -> Sparse:
    """Each sample combines from `sparsity[0]` to `sparsity[1]` random columns."""
    counts = rng.integers(sparsity[0], sparsity[1] + 1, samples)
    ranks = np.tile(np.arange(columns), (samples, 1))
    chosen = rng.permuted(ranks, axis=1, out=ranks) < counts[:, None]
    return compressed(chosen * random_signs((columns, samples), rng).T, np.int8).T


def block_codes(blocks: int, columns: int, samples: int, rng: Generator) -> Sparse:
    """Each block is active in a random half of the samples, with one of its columns.

    A block's columns are dealt out in turn, so twice as many samples as columns show them all. A
    single block is active in every sample.
    """
    active = (samples + 1) // 2 if blocks > 1 else samples
    sample = rng.permuted(np.tile(np.arange(samples), (blocks, 1)), axis=1)[:, :active]
    turns = rng.permuted(np.tile(np.arange(columns), (blocks, 1)), axis=1)
    column = turns[:, np.arange(active) % columns] + columns * np.arange(blocks)[:, None]
    # Wider indices would widen those of every product with Z.
    places = column.ravel().astype(np.int32), sample.ravel().astype(np.int32)
    return sparse.csc_array(
        (random_signs((sample.size,), rng), places), shape=(blocks * columns, samples)
    )


def bernoulli_codes(columns: int, samples: int, mean: float, rng: Generator) -> Sparse:
    """Assumption (A1): each entry is non-zero independently, `mean` of a sample's on average."""
    chosen = rng.random((columns, samples)) < mean / columns
    return sparse.csc_array(chosen * random_signs(chosen.shape, rng))


def independent_block_codes(blocks: int, columns: int, samples: int, rng: Generator) -> Sparse:
    """As near to (A1) as one column for each block allows: a coin says whether a block is active,
    and its column is drawn afresh. Some columns may never be drawn."""
    block, sample = np.nonzero(rng.random((blocks, samples)) < 0.5)
    column = columns * block + rng.integers(columns, size=len(block))
    return sparse.csc_array(
        (random_signs(block.shape, rng), (column, sample)), shape=(blocks * columns, samples)
    )
