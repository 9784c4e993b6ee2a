"""Factor 0/1 samples into blocks of variables and each block's few patterns.

Nothing is given but the samples, which are the models of a family's members.

1. Two variables are linked if a G-test says that their values depend on each other beyond chance.
2. Connected variables form a block. The distinct values that the samples give it are its patterns,
   and a rare near-copy of a pattern counts as noise.
3. A block in which many samples show a pattern of their own is probably several blocks joined by
   false links. It loses its weakest links, and is split again.
4. A block *attracts* the outside variables that its pattern predicts, and gains links to them.

Step 1 compares all pairs, so its time grows with the square of the number of variables.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import xlogy

from satl0.base.arrays import Array
from satl0.engines.familiar.patterns import FLIP_CHANCE, NEW_CHANCE, Block, Patterns

_LEAST_BIAS = 0.01  # a coin that never shows one side would need infinitely many bits for it

# Linking pairs of variables.
_ENTRIES_AT_ONCE = 1 << 22  # of the correlation matrix, which may not fit in memory
_FALSE_LINKS = 0.02  # the number of links that chance alone is expected to make, among all pairs
_TAIL_CORRECTION = 4  # chi-square exceeds 2 log(1/p) - 4 with a chance of about p, for small p
# A pair gets the G-test if its chi-square statistic reaches this share of the threshold. The share
# is below 1 because that statistic only approximates G.
_PRESELECTION = 0.6

# Splitting a component in which too many samples show a pattern of their own.
_SAMPLES_PER_LONE_PATTERN = 6  # it is split above one such sample in so many
_WEAK_LINK = 1.2  # links up to this many times the weakest are cut at once, to save rounds

# Merging noisy copies of a pattern.
_VARIABLES_PER_FLIP = 6  # a copy differs in at most one of so many variables
_COPY_RARITY = 3  # a copy is at least so many times rarer than its pattern,
_ALWAYS_RARE = 2  # or was seen at most so often
# The members of a cluster vote on each variable. Its commonest row gets this extra vote, which
# decides only ties.
_TIE_BREAK = 0.5

# Attracting variables to a block.
_ATTRACTION_ROUNDS = 3  # a block that has grown may predict further variables
_SMALLEST_ATTRACTOR = 3  # variables; a smaller block says little that its links didn't
_FEWEST_SIGHTINGS = 5  # of a variable's rarer value; fewer are easily explained by accident
_LEAST_EXPLAINED = 0.6  # of a variable's variance; above a half, so that the block dominates
# By chance, k patterns explain about a chi-square with k degrees of freedom. Very many pairs of a
# block and a variable are tried, so the bar lies far above its mean.
_CHANCE_DEVIATIONS = 8
_CHANCE_MARGIN = 30  # for small k, where the tail is long
_LEAST_VARIANCE = 1e-9  # a constant variable has none to divide by


def find_patterns(Y: Array) -> Patterns:
    """From Boolean samples, one in each row of Y."""
    links = _dependent_pairs(Y)
    blocks = _blocks(Y, np.arange(Y.shape[1]), links)
    for _ in range(_ATTRACTION_ROUNDS):
        if not len(attracted := _attractions(Y, blocks)):
            break
        links = np.vstack([links, attracted])
        blocks = _blocks(Y, np.arange(Y.shape[1]), links)
    return Patterns.from_blocks(blocks)


def bits_saved(X: Patterns, Y: Array) -> float:
    """The share of bits that the patterns save on these samples, against independent coin flips."""
    bias = np.clip(X.times(X.prior).mean(), _LEAST_BIAS, 1 - _LEAST_BIAS)
    ones, sizes = X.transposed_times(np.ones(X.shape[0])), X.sizes[X.block_of_pattern]
    with_patterns = without = 0.0
    for y in Y:
        true = np.bincount(X.block_of_variable, y)
        coins = true * np.log(bias) + (X.sizes - true) * np.log(1 - bias)
        flips = ones + true[X.block_of_pattern] - 2 * X.transposed_times(y.astype(float))
        each = (
            np.log(X.prior) + flips * np.log(FLIP_CHANCE) + (sizes - flips) * np.log1p(-FLIP_CHANCE)
        )
        known = np.logaddexp.reduceat(each, X.starts) + np.log1p(-NEW_CHANCE)
        with_patterns += np.logaddexp(known, coins + np.log(NEW_CHANCE)).sum()
        without += coins.sum()
    return float(1 - with_patterns / without)


def _dependent_pairs(Y: Array) -> Array:
    """Rows (variable, variable, G statistic), a strip of the correlation matrix at a time.

    Correlation only preselects: for rarely true variables its tail is too heavy to trust.
    """
    q, n = Y.shape
    threshold = 2 * np.log(n * n / 2 / _FALSE_LINKS) - _TAIL_CORRECTION
    ones = Y.sum(axis=0)
    spread = np.sqrt(ones * (q - ones) / q)
    Z = ((Y - ones / q) / np.where(spread > 0, spread, 1)).astype(np.float32)
    links, strip = [], max(1, _ENTRIES_AT_ONCE // n)
    for first in range(0, n, strip):
        r = Z[:, first : first + strip].T @ Z[:, first:]
        i, j = np.nonzero(np.triu(q * r * r > _PRESELECTION * threshold, 1))
        a, b = ones[first + i], ones[first + j]
        both = np.rint(r[i, j] * spread[first + i] * spread[first + j] + a * b / q)
        cells = _x_log_x(both, a - both, b - both, q - a - b + both, q)
        G = 2 * (cells - _x_log_x(a, q - a, b, q - b))
        links.append(np.column_stack([first + i, first + j, G])[threshold < G])
    return np.vstack(links)


def _x_log_x(*counts: Array | int) -> Array:
    return np.sum(np.broadcast_arrays(*(xlogy(count, count) for count in counts)), axis=0)


def _blocks(Y: Array, variables: Array, links: Array) -> list[Block]:
    """The connected components. One whose patterns hardly repeat loses its weakest links."""
    ends = np.searchsorted(variables, links[:, :2].astype(int))
    graph = sparse.coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(variables),) * 2)
    labels = connected_components(graph, directed=False)[1]
    blocks = []
    for members in np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1]):
        patterns, counts = _cluster(Y[:, variables[members]])
        lone_patterns = np.count_nonzero(counts == 1)
        if len(members) == 1 or lone_patterns <= len(Y) // _SAMPLES_PER_LONE_PATTERN:
            blocks.append((variables[members], patterns, counts))
        else:
            inner = links[labels[ends[:, 0]] == labels[members[0]]]
            strong = inner[inner[:, 2] > _WEAK_LINK * inner[:, 2].min()]
            blocks += _blocks(Y, variables[members], strong)
    return blocks


def _cluster(Y: Array) -> tuple[Array, Array]:
    """The distinct rows and their counts. A rare row close to a commoner one is taken for a noisy
    copy, since a model is free wherever no constraint holds it."""
    packed = np.ascontiguousarray(np.packbits(Y, axis=1))
    _, first, counts = np.unique(
        packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True
    )
    order = np.argsort(-counts, kind="stable")
    rows, counts, radius = Y[first[order]], counts[order], Y.shape[1] // _VARIABLES_PER_FLIP
    if not radius:
        return rows, counts
    signs, home = rows * np.float32(2) - 1, np.full(len(rows), -1)
    for row in range(len(rows)):
        if home[row] < 0:
            near = signs @ signs[row] >= Y.shape[1] - 2 * radius
            rare = counts <= max(_ALWAYS_RARE, counts[row] // _COPY_RARITY)
            home[near & rare & (home < 0)] = row
            home[row] = row
    centres, home = np.unique(home, return_inverse=True)
    votes = _TIE_BREAK * signs[centres]
    np.add.at(votes, home, signs * counts[:, None].astype(np.float32))
    return votes > 0, np.bincount(home, counts).astype(int)


def _attractions(Y: Array, blocks: list[Block]) -> Array:
    """Links from a block to the outside variables that are nearly a function of its pattern."""
    q, centred = len(Y), (Y - Y.mean(axis=0)).astype(np.float32)
    variances = np.square(centred).sum(axis=0)
    common = np.minimum(Y.sum(axis=0), q - Y.sum(axis=0)) >= _FEWEST_SIGHTINGS
    links = []
    for variables, patterns, counts in blocks:
        if len(variables) < _SMALLEST_ATTRACTOR:
            continue
        nearest = ((Y[:, variables] * np.float32(2) - 1) @ (patterns.T - np.float32(0.5))).argmax(1)
        shown = (nearest == np.arange(len(counts))[:, None]).astype(np.float32)
        explained = (1 / np.maximum(shown.sum(axis=1), 1)) @ np.square(shown @ centred)
        share = explained / np.maximum(variances, _LEAST_VARIANCE)
        k = len(counts)
        chance = (k + _CHANCE_DEVIATIONS * np.sqrt(2 * k) + _CHANCE_MARGIN) / q
        attracted = common & (share > max(_LEAST_EXPLAINED, chance))
        attracted[variables] = False
        links += [(variables[0], other, q * share[other]) for other in np.flatnonzero(attracted)]
    return np.reshape(links, (-1, 3))
