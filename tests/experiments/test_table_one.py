import json

from numpy.random import default_rng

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
