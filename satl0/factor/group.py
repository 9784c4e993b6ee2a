"""Factorisation by grouping, which uses the tree's structure and needs very few samples.

The paper's second open problem asks for a factoriser that uses X = X_child W, equation (10).
"""

import numpy as np
from numpy.random import Generator
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.factor.l4 import l4_refit
from satl0.factor.samples import Samples
from satl0.sparse.operands import require_type
from satl0.sparse.signed import fold


def group(samples: Samples, rng: Generator) -> Matrix:
    """Group by block in Curriculum III, else by the children's codes. Other leaves go to l4."""
    require_type(samples, "samples", Samples)
    if samples.blocks:
        return _block_patterns(np.rint(samples.Y).astype(np.int8))
    if samples.codes is not None:
        return samples.knowledge @ _equal_rows(samples.codes)
    return l4_refit(samples, rng)


def _block_patterns(Y: Array) -> Sparse:
    """Variables that are active in the same samples form a block, and each sample shows one of
    that block's columns, up to sign."""
    active = fold(np.abs(Y)) > 0
    variables = np.flatnonzero(active.any(axis=1))
    labels = _distinct_rows(np.packbits(active[variables], axis=1))[1]
    by_block = variables[np.argsort(labels, kind="stable")]
    rows, blocks = [], []
    for J in np.split(by_block, np.bincount(labels).cumsum()[:-1]):
        rows.append(np.concatenate([J, len(active) + J]))
        shown = Y[rows[-1]][:, active[J[0]]].T
        blocks.append(_distinct_rows(shown * _leading_signs(shown)[:, None])[0].T)
    diagonal = sparse.block_diag(list(map(sparse.coo_array, blocks)), format="coo")
    places = (np.concatenate(rows)[diagonal.row], diagonal.col)
    return sparse.csc_array((diagonal.data, places), shape=(len(Y), diagonal.shape[1]))


def _equal_rows(codes: Array) -> Sparse:
    """W, from codes = W Z. Where W's columns have disjoint supports, children's columns that are
    always used together, with the same relative sign, make up one column of the parent."""
    sizes = np.abs(codes).max(axis=1)
    used = np.flatnonzero(sizes > 1e-2 * sizes.max())
    Z = np.rint(codes[used] / sizes[used, None]).astype(np.int8)
    signs = _leading_signs(Z)
    labels = _distinct_rows(Z * signs[:, None])[1]
    shape = (len(codes), labels.max() + 1)
    return sparse.csc_array((signs * sizes[used], (used, labels)), shape=shape)


def _leading_signs(rows: Array) -> Array:
    return np.sign(rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)])


def _distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The distinct rows of a matrix of bytes, and for each row its place among them."""
    keys = np.ascontiguousarray(rows).view(f"V{rows.shape[1]}").ravel()
    _, first, labels = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], labels
