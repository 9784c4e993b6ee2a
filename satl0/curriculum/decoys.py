"""Blocks of 0/1 assignments in which the witness's piece looks like any other column.

The other columns are the decoys. Decoys drawn around a given piece would give it away: they must
differ from each other, so they are less typical than it is. So a block's columns are drawn first,
one is picked at random, and the block then gets variables whose values in the witness spell that
column. The piece is thus one more draw among its decoys, and all of them meet the identity rows of
A, so that only the clause rows tell them apart.

Variables are of one *kind* if they are in the same number of constraints and have the same role in
a gadget. Each kind is true in the columns as often as in the witness. The tests require that no
simple guess, such as the column with the fewest ones, finds the piece at twice the rate of chance.

A block has a *place* for each of its variables. A place gets its kind before the columns are drawn,
and its variable afterwards.
"""

from math import ceil

import numpy as np
from numpy.random import Generator
from scipy import sparse

from satl0.base.arrays import Array, Sparse

# A block has at least 2^SPARE_BITS possible assignments for each of its columns, so that the
# columns can be distinct and still typical.
SPARE_BITS = 2
# The entropy that a block's variables should have together. It must be clearly above log2 of the
# number of columns. Otherwise the decoys use up the typical assignments, and the piece stands out
# as the column with the fewest ones.
_BITS_IN_A_BLOCK = 5.5
_MOST_VARIABLES = 10  # larger blocks would need too many columns for a kernel
_BUSY = 8  # variables in this many constraints or more are of one kind, since each degree is rare
# The rounds of `_tuned_log_odds`, and the blocks that each draws to measure the frequencies.
_TUNING_ROUNDS, _TUNING_BLOCKS = 8, 64
# The steps of that tuning are long, because a change in the odds moves a frequency only a little.
_RATE, _MOMENTUM = 2.0, 0.5
# The most swaps in `_pick_first_columns`, and the random candidates for each. They remove a small
# leaf's mismatch. In a large leaf, what remains affects only a small share of the blocks.
_SWAPS, _PROPOSALS = 20, 128
_NEVER = -1e4  # log odds of a place that holds no variable
_SUREST = 0.01  # frequencies stay this far from 0 and 1, which keeps log odds finite


def variable_kinds(C: Sparse, D: Sparse, roles: Array | None = None) -> Array:
    """Equal numbers for variables of one degree and role, which are true about equally often."""
    positive, negative = ((part != 0).sum(axis=0) for part in (C, D))
    degree = np.minimum(positive + negative, _BUSY)
    return degree + (_BUSY + 1) * (0 if roles is None else roles)


def bits_for(columns: int) -> int:
    """The fewest variables that have so many assignments."""
    return (int(columns) - 1).bit_length()


def variables_to_hide_in(y: Array, kinds: Array) -> int:
    """The size of block that has enough typical assignments, given how well kinds predict y."""
    counts = np.bincount(kinds)
    share = np.clip(np.bincount(kinds, y)[kinds] / counts[kinds], _SUREST, 1 - _SUREST)
    entropy = -np.mean(share * np.log2(share) + (1 - share) * np.log2(1 - share))
    return min(ceil(_BITS_IN_A_BLOCK / entropy), _MOST_VARIABLES)


def disguised_leaf(
    y: Array, kinds: Array, variables: Array, blocks: int, columns: int, rng: Generator
) -> Sparse:
    """A leaf's X around the 0/1 assignment y. Each block's first column is its piece of y."""
    variables = rng.permutation(variables)
    kind = np.unique(kinds[variables], return_inverse=True)[1]
    # Each kind counts one extra variable of average value. Otherwise a kind with a single variable
    # would have the frequency 0 or 1, and all columns would show that variable's true value.
    frequency = (np.bincount(kind, y[variables]) + y[variables].mean()) / (np.bincount(kind) + 1)

    # Dealt out in order of kind, so that all blocks get the same mix. -1 is an empty place.
    places = np.pad(np.sort(kind), (0, -len(kind) % blocks), constant_values=-1)
    place_kinds = places.reshape(-1, blocks).T
    log_odds = _tuned_log_odds(frequency, place_kinds, columns, rng)
    table = _distinct_assignments(log_odds[place_kinds], columns, rng)
    _pick_first_columns(table, place_kinds, np.bincount(kind, y[variables]), rng)

    block, place = np.nonzero(place_kinds >= 0)
    wanted = np.lexsort((rng.random(len(block)), table[block, 0, place], place_kinds[block, place]))
    block, place = block[wanted], place[wanted]
    variables = variables[np.lexsort((y[variables], kind))]
    # A kind may still have a few more or fewer true variables than the picked columns ask for. The
    # real piece then replaces the picked column, and swaps with any decoy that equals it.
    pieces = np.zeros(place_kinds.shape, bool)
    pieces[block, place] = y[variables]
    twin_block, twin = np.nonzero((table == pieces[:, None]).all(axis=2))
    table[twin_block, twin] = table[twin_block, 0]
    table[:, 0] = pieces

    variable_at = np.full(place_kinds.shape, -1, np.int32)
    variable_at[block, place] = variables
    return _as_columns(table, variable_at, len(y))


def _as_columns(table: Array, variable_at: Array, n: int) -> Sparse:
    """Each assignment as a column (y, z), with a one in y for true and in z for false."""
    blocks, columns, _ = table.shape
    filled = variable_at >= 0
    rows = np.where(filled, variable_at, 2 * n)[:, None] + np.int32(n) * ~table
    rows.sort(axis=2)
    rows = rows[rows < 2 * n]
    starts = np.concatenate([[0], np.repeat(filled.sum(axis=1), columns).cumsum()], dtype=np.int32)
    ones = np.ones(len(rows), np.float32)
    return sparse.csc_array((ones, rows, starts), shape=(2 * n, blocks * columns))


def _pick_first_columns(table: Array, place_kinds: Array, ones: Array, rng: Generator) -> None:
    """Swap columns to the front until the first ones hold about `ones` true values of each kind.

    Each swap is the first random one that helps. The best one would favour extreme columns.
    """
    of_kind = (place_kinds[:, :, None] == np.arange(len(ones))).astype(np.float32)
    excess = np.einsum("bp,bpk->k", table[:, 0], of_kind) - ones
    for _ in range(_SWAPS):
        block, column = rng.integers(table.shape[:2], size=(_PROPOSALS, 2)).T
        change = table[block, column].astype(np.float32) - table[block, 0]
        after = excess + np.einsum("bp,bpk->bk", change, of_kind[block])
        helpful = np.flatnonzero(np.abs(after).sum(axis=1) < np.abs(excess).sum())
        if not len(helpful):
            return
        b, c, excess = block[helpful[0]], column[helpful[0]], after[helpful[0]]
        table[b, [0, c]] = table[b, [c, 0]]


def _tuned_log_odds(frequency: Array, place_kinds: Array, columns: int, rng: Generator) -> Array:
    """For each kind, the log odds at which distinct assignments have the wanted frequency.

    Keeping columns distinct pushes frequencies towards one half. The last entry is for no variable.
    """
    target = _logit(frequency)
    log_odds = np.append(target, _NEVER)
    kinds = place_kinds[np.linspace(0, len(place_kinds) - 1, _TUNING_BLOCKS).astype(int)]
    used = kinds >= 0
    counts = np.bincount(kinds[used], minlength=len(frequency))
    step = np.zeros(len(frequency))
    for _ in range(_TUNING_ROUNDS):
        shares = _distinct_assignments(log_odds[kinds], columns, rng).mean(axis=1)
        ones = np.bincount(kinds[used], shares[used], len(frequency))
        step = _MOMENTUM * step + _RATE * (target - _logit((ones + frequency) / (counts + 1)))
        log_odds[:-1] += step
    return log_odds


def _distinct_assignments(log_odds: Array, columns: int, rng: Generator) -> Array:
    """(blocks, columns, places) truth values, drawn without replacement, in random order.

    Only the first few places are drawn without replacement, which is enough to make the columns
    distinct. The other places are drawn independently.
    """
    blocks, places = log_odds.shape
    head = min(places, bits_for(columns) + SPARE_BITS + 1)
    patterns = (np.arange(2**head)[:, None] >> np.arange(head) & 1).astype(bool)
    # Each pattern waits an exponential time at the rate of its odds, and the earliest are drawn.
    waits = np.log(rng.standard_exponential((blocks, 2**head), np.float32) + np.float32(1e-30))
    waits -= log_odds[:, :head].astype(np.float32) @ patterns.T.astype(np.float32)
    drawn = rng.permuted(np.argpartition(waits, columns - 1, axis=1)[:, :columns], axis=1)
    tail = rng.logistic(size=(blocks, columns, places - head)) < log_odds[:, None, head:]
    return np.concatenate([patterns[drawn], tail], axis=2)


def _logit(share: Array) -> Array:
    share = np.clip(share, _SUREST, 1 - _SUREST)
    return np.log(share / (1 - share))
