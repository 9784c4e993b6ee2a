"""Factorisation by grouping, which uses the tree's structure and needs few samples.

The paper's second open problem asks for a factoriser that uses X = X_child W, equation (10). This
one relies on each column of a parent being a sum of *pieces*, one column from each child.

In Curricula I and II it reads the parent's columns off the codes, which are the weights that l1
gave the children's columns: pieces that are always used together form one column. A leaf has no
codes, and goes to l4.

In Curriculum III, variables that are active in the same samples form a block, and a sample shows
one whole column on each active block. Listing those needs no children, and is all that happens at a
leaf. The children matter when a column shows in no sample, because it was never drawn or l1 failed
on its samples. Its pieces are then the children's columns that no code uses.

- If the block lacks one column, and the columns seen are sums of their pieces with no change of
  sign, the unused pieces are joined. That recovers the column exactly.
- If the block lacks several, or the children's signs are arbitrary, the unused pieces stay separate
  columns. X is then wider than the teacher's, but still spans the class.

Learnt children have arbitrary signs with the fill "signs", and known signs with "assignments".
"""

import numpy as np
from numpy.random import Generator, default_rng
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse, distinct
from satl0.factor.l4 import l4_refit
from satl0.factor.samples import Samples
from satl0.sparse.operands import require_type
from satl0.sparse.signed import fold
from satl0.sparse.small_integers import compressed

_NO_BLOCK = -1  # of a variable that no sample uses
_NEGLIGIBLE = 1e-2  # of the largest code: smaller ones are the l1 solver's noise
# Children's signs count as known if the pieces of a shown column have one sign this often.
# Arbitrary signs agree half the time at best. Known ones always do, except where l1 writes a sample
# with other columns than the teacher's.
_AGREEING_SHARE = 0.95


def group(samples: Samples, rng: Generator) -> Matrix:
    """X by block in Curriculum III, else by the children's codes. Other leaves go to l4."""
    require_type(samples, "samples", Samples)
    knowledge, codes = samples.knowledge, samples.codes
    if samples.blocks:
        Y = np.rint(samples.Y, out=np.empty(samples.Y.shape, np.int8), casting="unsafe")
        block_of = _variable_blocks(Y)
        shown = _shown_columns(Y, block_of)
        if knowledge is None or codes is None or shown.shape[1] >= samples.columns:
            return shown
        width = samples.columns // samples.blocks
        unseen = _unseen_columns(sparse.csc_array(knowledge), codes, shown, block_of, width)
        return sparse.hstack([shown, unseen], format="csc")
    if codes is not None:
        return knowledge @ _equal_rows(codes)
    return l4_refit(samples, rng)


def _variable_blocks(Y: Array) -> Array:
    """Each variable's block. Variables that are active in the same samples share one."""
    y, z = np.split(Y, 2)
    activity = np.packbits(y | z, axis=1)
    # Among the labels, that of the variables that are never active comes first.
    never = np.zeros((1, activity.shape[1]), np.uint8)
    return _row_labels(np.vstack([never, activity]))[1:] + _NO_BLOCK


def _shown_columns(Y: Array, block_of: Array) -> Sparse:
    """On each of its active blocks, a sample shows one of that block's columns, up to sign."""
    variables = np.flatnonzero(block_of != _NO_BLOCK)
    variables = np.sort(block_of[variables] << 32 | variables) & 0xFFFFFFFF  # block by block
    block_size = np.bincount(block_of[variables])[block_of[variables]]
    parts = [sparse.csc_array((len(Y), 0), dtype=np.int8)]
    for size in distinct(block_size):  # blocks of one size are handled as one array
        J = variables[block_size == size].reshape(-1, size)
        rows = np.hstack([J, len(block_of) + J], dtype=np.int32)
        patterns = Y.take(rows, axis=0)
        block, sample = _distinct_patterns(patterns)
        columns = compressed(patterns[block, :, sample], np.int8)
        starts, lengths = columns.indptr, np.diff(columns.indptr)
        signs = np.repeat(np.sign(columns.data[starts[:-1]]), lengths)  # of each first entry
        places = np.repeat(block * rows.shape[1], lengths)
        places += columns.indices
        stored = (columns.data * signs, rows.take(places), starts)
        parts.append(sparse.csc_array(stored, shape=(len(Y), len(block))))
    return sparse.hstack(parts, format="csc")


def _distinct_patterns(patterns: Array) -> tuple[Array, Array]:
    """Of (blocks, rows, samples): a block and a sample for each non-zero pattern, up to sign.

    Patterns are compared by a linear 64-bit hash, which a change of sign only negates.
    """
    weights = default_rng(0).integers(2**63, size=patterns.shape[1])
    hashes = np.abs(np.einsum("brs,r->bs", patterns, weights))
    order = np.argsort(hashes, axis=1)
    hashes.sort(axis=1)
    block, rank = np.nonzero(np.diff(hashes, prepend=0) != 0)
    return block, order[block, rank]


def _unseen_columns(
    knowledge: Sparse, codes: Array, shown: Sparse, block_of: Array, width: int
) -> Sparse:
    """The children's columns that no code uses, joined where a block lacks just one column.

    `width` is the number of columns that a block should have.
    """
    used = np.abs(codes) > _NEGLIGIBLE * np.abs(codes).max(initial=0)
    spare = ~used.any(axis=1)
    pieces, homes = knowledge[:, spare].sign(), _column_blocks(knowledge, block_of)
    blocks = block_of.max() + 1
    if not (blocks and spare.any() and _signs_agree(codes, used, homes)):
        return pieces
    joinable = np.bincount(_column_blocks(shown, block_of), minlength=blocks) == width - 1
    joinable = np.append(joinable, False)  # the entry that _NO_BLOCK indexes
    joinable[block_of[fold(abs(pieces).sum(axis=1)) != 1]] = False  # a gap or an overlap
    each = np.arange(pieces.shape[1])
    targets = np.where(joinable[homes[spare]], homes[spare], blocks + each)
    labels = np.unique(targets, return_inverse=True)[1]
    return pieces @ sparse.csc_array((np.ones(len(each), np.int8), (each, labels)))


def _signs_agree(codes: Array, used: Array, homes: Array) -> bool:
    """Whether the columns seen are plain sums of their pieces, so that an unseen one will be.

    A learnt column's sign is arbitrary unless its entries all have one sign, as assignments do.
    """
    piece, sample = np.nonzero(used)
    showing = (homes[piece] - _NO_BLOCK) * codes.shape[1] + sample
    counts, sums = np.bincount(showing), np.bincount(showing, np.sign(codes[piece, sample]))
    agreeing = (np.abs(sums) == counts)[counts > 1]
    return len(agreeing) > 0 and agreeing.mean() >= _AGREEING_SHARE


def _column_blocks(X: Sparse, block_of: Array) -> Array:
    """The block of each column's first variable."""
    filled = np.diff(X.indptr) > 0
    blocks = np.full(X.shape[1], _NO_BLOCK)
    blocks[filled] = block_of[X.indices[X.indptr[:-1][filled]] % len(block_of)]
    return blocks


def _equal_rows(codes: Array) -> Sparse:
    """W, from codes = W Z. Where W's columns have disjoint supports, children's columns that are
    always used together, with the same relative sign, make up one column of the parent."""
    sizes = np.maximum(codes.max(axis=1), -codes.min(axis=1))
    used = np.flatnonzero(sizes > _NEGLIGIBLE * sizes.max())
    halves = sizes[:, None] / 2
    Z = ((codes > halves).view(np.int8) - (codes < -halves).view(np.int8))[used]
    signs = _leading_signs(Z)
    labels = _row_labels(Z * signs[:, None])
    shape = (len(codes), labels.max() + 1)
    return sparse.csc_array((signs * sizes[used], (used, labels)), shape=shape)


def _leading_signs(rows: Array) -> Array:
    return np.sign(rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)])


def _row_labels(rows: Array) -> Array:
    """For each row of a matrix of bytes, its place among the distinct rows."""
    if (spare := 8 - rows.shape[1]) >= 0:  # integers sort in the same order, and much faster
        keys = np.ascontiguousarray(np.pad(rows, ((0, 0), (0, spare)))).view(">u8").ravel()
    else:
        keys = np.ascontiguousarray(rows).view(f"V{rows.shape[1]}").ravel()
    return np.unique(keys, return_inverse=True)[1]
