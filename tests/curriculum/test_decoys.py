"""No rule that ignores the clauses finds the witness's piece among a block's columns."""

import numpy as np
import pytest

import satl0
from tests.helpers import planted_3sat


def three_sat():
    return planted_3sat(100, 430, seed=1)


def positive_one_in_three(n=1800, constraints=1100):
    """A third of the variables are true, and they occur more often than the others."""
    rng = np.random.default_rng(1)
    true, false = np.split(rng.permutation(n) + 1, [n // 4])
    rows = [[rng.choice(true), *rng.choice(false, 2, replace=False)] for _ in range(constraints)]
    formula = satl0.Formula(exactly_one=np.array(rows).tolist(), variables=n)
    return formula, [*true.tolist(), *(-false).tolist()]


def blocks_of(node, witness):
    """Each block's variables, its columns as rows of 0 and 1, and which of them is the piece."""
    n = len(witness)
    for K in np.split(np.arange(node.X.shape[1]), node.blocks):
        block = node.X[:, K]
        J = np.unique(block.indices % n)
        table = block[J].toarray().T
        (piece,) = np.flatnonzero((table == witness[J]).all(axis=1))
        yield J, table, piece


def scores(table, frequency, degree, kind):
    """For each rule, a score for each column. A rule picks the highest, or the lowest."""
    mean = table.mean(axis=0)
    distances = np.abs(table[:, None] - table).sum(axis=2)
    yield "ones", table.sum(axis=1)
    yield "distance from the mean", np.square(table - mean).sum(axis=1)
    yield "ones unlike the mean", np.abs(table.sum(axis=1) - mean.sum())
    yield "ones unlike the witness's share", np.abs(table.sum(axis=1) - frequency.sum())
    yield "nearest neighbour", np.sort(distances, axis=1)[:, 1]
    yield "farthest column", distances.max(axis=1)
    yield "close neighbours", (distances <= np.quantile(distances, 0.2)).sum(axis=1)
    yield "position", np.arange(len(table))
    yield "binary value", table @ 0.5 ** np.arange(table.shape[1])
    yield "changes of value", np.abs(np.diff(table)).sum(axis=1)
    yield "degree of the ones", table @ degree
    for name, p in (("block", mean), ("kind", frequency)):
        p = np.clip(p, 0.01, 0.99)
        yield f"likelihood by {name}", table @ np.log(p / (1 - p))
    for k in range(4):
        yield f"ones of kind {k}", table @ (kind == k)


def times_chance(formula, model, depth, seeds):
    system = satl0.to_system(formula)
    n = len(system.variables)
    witness = system.encode(np.array([v for v in model if v > 0]))[:n]
    degree = system.A[:-n].sum(axis=0).reshape(2, n).sum(axis=0)
    fresh = system.variables - formula.variables
    kind = np.where(fresh > 0, fresh % 4, 4 if fresh.max() > 0 else np.minimum(degree - 1, 4))
    kind = kind.astype(int)
    frequency = (np.bincount(kind, witness) / np.bincount(kind))[kind]
    hits = {}
    for seed in seeds:
        tree = satl0.build_curriculum(system, model, seed=seed)
        node = [node for at, node in tree.root.walk() if at == depth][seed % 2**depth]
        for J, table, piece in blocks_of(node, witness):
            for name, score in scores(table, frequency[J], degree[J], kind[J]):
                for end in (np.min, np.max):
                    picked = np.isclose(score, end(score))
                    share = len(table) * picked[piece] / picked.sum()
                    hits.setdefault((name, end.__name__), []).append(share)
    return {rule: np.mean(shares) for rule, shares in hits.items()}


@pytest.mark.parametrize("depth", [0, 2])
@pytest.mark.parametrize("instance", [three_sat, positive_one_in_three])
def test_no_simple_rule_picks_the_piece_at_twice_chance(instance, depth):
    found = times_chance(*instance(), depth, range(8))
    assert len(found) > 30
    assert {rule: lift for rule, lift in found.items() if lift > 2} == {}
