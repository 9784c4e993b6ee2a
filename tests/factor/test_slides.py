import numpy as np
import pytest
from numpy.random import default_rng

from satl0.base.errors import OutOfTime
from satl0.curriculum.codes import sparse_codes
from satl0.experiments.table_one import table_curriculum
from satl0.factor.choice import FACTORISERS
from satl0.factor.rules import (
    hebbian_rule,
    learn_online,
    olshausen_field_rule,
    threshold,
    unbiased_rule,
)
from satl0.factor.samples import Samples
from satl0.factor.scale import same_columns, snap
from satl0.factor.spectral import oja_step, power_step, spectral_start, unit_columns
from satl0.factor.whiten import whiten
from satl0.runtime.deadline import Deadline

# Orthogonal rows, as whitening leaves them.
ATOMS = unit_columns(np.linalg.qr(default_rng(0).standard_normal((96, 64)))[0].T)
neural = pytest.mark.parametrize("name", ["hebbian", "unbiased"])


def batch(size, rng):
    return ATOMS @ sparse_codes(96, size, (3, 3), rng)


def column_errors(estimate):
    return np.sqrt(2 - 2 * np.abs(ATOMS.T @ unit_columns(estimate)).max(axis=1))


@pytest.mark.parametrize("step", [power_step, oja_step])
def test_the_start_lands_near_almost_every_atom(step):
    rng = default_rng(1)
    colour, white = whiten(batch(2000, rng), 96)
    assert (column_errors(colour @ spectral_start(white, 96, rng, step)) < 0.5).sum() >= 92


@pytest.mark.parametrize("rule", [hebbian_rule, unbiased_rule, olshausen_field_rule])
def test_rules_converge_on_fresh_batches(rule):
    rng = default_rng(2)
    start = unit_columns(ATOMS + 0.3 * unit_columns(rng.standard_normal(ATOMS.shape)))
    steps = learn_online(rule, start, (batch(1000, rng) for _ in range(10)))
    errors = [column_errors(A).mean() for A in steps]
    assert len(errors) == 10
    assert errors[-1] < errors[0] < column_errors(start).mean()
    assert errors[-1] < 0.1


def test_the_unbiased_rule_is_its_formula():
    rng = default_rng(3)
    A, B = unit_columns(ATOMS + 0.03 * rng.standard_normal(ATOMS.shape)), batch(400, rng)
    expected = A.copy()
    for j, atom in enumerate(A.T):
        C = A - np.outer(atom, atom @ A)
        C[:, j] = atom
        x = threshold(C.T @ B)
        expected[:, j] += 0.5 * (B - C @ x) @ np.sign(x[j]) / np.count_nonzero(x[j])
    assert np.allclose(unbiased_rule(A, B), unit_columns(expected))


@pytest.mark.parametrize("name", ["hebbian", "unbiased", "l4"])
def test_the_rules_learn_an_overcomplete_leaf_and_l4_does_not(name):
    leaf = table_curriculum("II", 2000, default_rng(0)).root.children[0].children[0]
    Y = (leaf.X @ leaf.Z).toarray()
    assert (Y.any(axis=1).sum(), leaf.X.shape[1]) == (32, 51)
    X = FACTORISERS[name](Samples(Y, 51, 5), default_rng(0))
    assert same_columns(snap(X), leaf.X) == (name != "l4")


@neural
@pytest.mark.parametrize("count", [0, 1, 2, 7, 40])
@pytest.mark.filterwarnings("error")
def test_too_few_samples_give_a_finite_guess(name, count):
    X = FACTORISERS[name](Samples(batch(count, default_rng(4)), 96, 3), default_rng(0))
    assert X.shape[0] == 64
    assert min(count, 1) <= X.shape[1] <= 96
    assert np.isfinite(X).all()


@neural
def test_a_passed_deadline_stops_the_work(name):
    samples = Samples(batch(200, default_rng(5)), 96, 3, deadline=Deadline(0))
    with pytest.raises(OutOfTime):
        FACTORISERS[name](samples, default_rng(0))
