import json

import numpy as np
import pytest
from numpy.random import default_rng

from satl0.base.errors import OptionError
from satl0.experiments import table_one
from satl0.factor.scale import same_columns
from tests.helpers import run_cli


def test_a_fiftieth_of_the_samples_recovers_the_table():
    result = run_cli("reproduce", "--method", "improved", "--share", 0.02, "--json")
    for column, published in zip(json.loads(result.stdout), table_one.PUBLISHED, strict=True):
        for size in ("curriculum", "depth", "m", "n", "p", "trials"):
            assert column[size] == getattr(published, size)
        assert column["recovered"] == column["trials"]
        assert column["validated"] > 0.99


def test_too_few_samples_are_reported_as_failures():
    result = run_cli("reproduce", "--share", 0.0005)
    assert "Recovered 5/5 0/5 0/5" in " ".join(result.stdout.split())


def test_the_methods_of_the_paper_recover_curriculum_two():
    tree = table_one.table_curriculum("II", 3000, default_rng(0))
    student = table_one.as_in_the_paper(tree, default_rng(0), lambda: None)
    assert same_columns(student.X, tree.root.X)


def test_the_flags_reach_the_experiment():
    flags = ["--steps", 100, "--density", 2, "--sampler", "bernoulli"]
    result = run_cli("reproduce", "--method", "paper", "--share", 0.001, "--json", *flags)
    columns = table_one.reproduce(
        ("paper",), share=0.001, steps=100, density=2, sampler="bernoulli"
    )
    assert [c["rank"] for c in json.loads(result.stdout)] == [c.rank for c in columns]
    assert all(column["validated"] < 0.2 for column in json.loads(result.stdout))


def test_density_sets_the_ones_in_a_clause_row():
    tree = table_one.table_curriculum("II", 1, default_rng(0), density=7)
    assert (tree.A[:32].sum(axis=1) == 14).all()


def test_bernoulli_samples_have_binomial_sparsity():
    tree = table_one.table_curriculum("II", 4000, default_rng(0), sampler="bernoulli")
    for _, node in tree.root.walk():
        counts = np.diff(node.Z.indptr)
        assert counts.mean() == pytest.approx(4, abs=0.15)
        assert counts.var() == pytest.approx(4 * (1 - 4 / 51), abs=0.4)


def test_a_zero_sample_is_not_validated():
    tree = table_one.table_curriculum("III", 200, default_rng(0), sampler="bernoulli")
    student = table_one.improved(tree, default_rng(0), lambda: None)
    assert student.root.validated == np.count_nonzero(np.diff(tree.root.Z.indptr)) < 200


@pytest.mark.parametrize(
    "name, value",
    [("steps", 0), ("steps", 10**9), ("density", 65), ("sampler", "gauss"), ("curricula", "II")],
)
def test_a_bad_choice_is_named(name, value):
    with pytest.raises(OptionError, match=name):
        table_one.reproduce(**{name: value})
