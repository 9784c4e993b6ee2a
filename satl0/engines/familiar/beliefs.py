"""Belief propagation between a formula's rows and a family's blocks.

Each block either shows a learnt pattern or is new, so this repairs instances that are partly new:
the familiar blocks settle first, and the constraints then fill in the others. All messages are
log-odds.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.engines.familiar.literal_counts import LiteralCounts
from satl0.engines.familiar.patterns import FLIP_CHANCE, NEW_CHANCE, Patterns

_LIMIT = 12.0  # log-odds beyond it are as good as certain, and are clipped to keep odds finite
_DAMPING = 0.3  # the share of a message that a sweep keeps, against oscillation
_START_NOISE = 0.01  # in the first messages, to break ties
_LEAST_WEIGHT = 1e-6  # keeps a message finite where a row has no other literal to rely on
_LEAST_NEW_CHANCE = 0.25  # of either value, for a variable in a new block
# At first a clause with t true literals has weight q^t. At q = 1 the beliefs would follow the
# literals' majority, which a hard instance makes misleading; at this q the majority says nothing.
_BALANCED = 0.618
_WEIGHTED_SWEEPS = 20  # after them q is 1, which favours no model
_FREE_SWEEPS = 40  # after them each variable leans ever harder on its own belief
_REINFORCEMENT = 0.02  # how much harder with each sweep


def beliefs(rows: LiteralCounts, X: Patterns, rng: Generator) -> Iterator[tuple[Array, Array]]:
    """After each sweep, the chance that each variable is true, and that each block is new."""
    # In a new block a variable only tends to the value that it has in the known patterns.
    usual = _LEAST_NEW_CHANCE + (1 - 2 * _LEAST_NEW_CHANCE) * X.times(X.prior)
    to_literal = _START_NOISE * rng.standard_normal(len(rows.row))
    leaning = np.zeros(rows.variables)
    for sweep in count():
        evidence = rows.by_variable(to_literal) + leaning
        advice, new = _from_blocks(X, evidence, usual)
        belief = evidence + advice
        yield 1 / (1 + np.exp(-belief.clip(-_LIMIT, _LIMIT))), new
        update = _from_rows(
            rows,
            rows.sign * belief[rows.variable] - to_literal,
            _BALANCED if sweep < _WEIGHTED_SWEEPS else 1,
        )
        to_literal += (1 - _DAMPING) * (update - to_literal)
        reinforcement = min(1, _REINFORCEMENT * max(0, sweep - _FREE_SWEEPS))
        leaning = reinforcement * belief.clip(-_LIMIT, _LIMIT)


def _from_rows(rows: LiteralCounts, literals: Array, q: float) -> Array:
    odds, in_clause = np.exp(literals.clip(-_LIMIT, _LIMIT)), rows.is_clause[rows.row]
    # Summed over a clause's other literals: the log of all their weight over that of "all false".
    own = np.where(in_clause, np.log1p(q * odds), odds)
    others = np.maximum(rows.by_row(own)[rows.row] - own, _LEAST_WEIGHT)
    return -np.log(np.where(in_clause, -np.expm1(-others) / q, others))


def _from_blocks(X: Patterns, evidence: Array, usual: Array) -> tuple[Array, Array]:
    odds, block = np.exp(evidence.clip(-2 * _LIMIT, 2 * _LIMIT)), X.block_of_variable
    # How likely a variable's evidence is if its pattern says true, says false, or is new.
    if_true, if_false, if_new = (p * odds + 1 - p for p in (1 - FLIP_CHANCE, FLIP_CHANCE, usual))
    scores = np.log(X.prior) + X.transposed_times(np.log(if_true / if_false))
    new_score = np.log(NEW_CHANCE) + np.bincount(block, np.log(if_new / if_false))
    top = np.maximum(np.maximum.reduceat(scores, X.starts), new_score)
    weights, new = np.exp(scores - top[X.block_of_pattern]), np.exp(new_score - top)
    known = X.block_sums(weights)
    true = X.times(weights)
    # Dividing by each likelihood takes the variable's own evidence out again.
    cases = (true / if_true, np.maximum(known[block] - true, 0) / if_false, new[block] / if_new)
    yes = cases[0] * (1 - FLIP_CHANCE) + cases[1] * FLIP_CHANCE + cases[2] * usual
    return np.log(yes / (sum(cases) - yes)), new / (new + known)
