import numpy as np
import pytest
from numpy.random import default_rng

import satl0
from satl0.formats.collection import collect
from satl0.generate import draws
from satl0.generate.ksat import clauses_around, ksat
from satl0.generate.one_in_three import one_in_three
from tests.helpers import ROOT, run_cli


@pytest.mark.parametrize(
    "suite", sorted((ROOT / "instances" / "suites").iterdir()), ids=lambda p: p.name
)
def test_the_header_of_a_bundled_file_makes_it_again(suite):
    instance = collect([suite])[-1]
    text = instance.path.read_text()
    assert run_cli(*text.splitlines()[0].split()[2:]).stdout == text
    assert instance.expected in ("SAT", "UNSAT")


@pytest.mark.parametrize("draw", [draws.independent, draws.regular])
@pytest.mark.parametrize(("pool", "rows"), [(3, 1), (3, 20), (4, 9), (50, 70)])
def test_rows_have_distinct_variables(draw, pool, rows):
    table = draw(np.arange(pool), rows, 3, default_rng(rows))
    assert all(len(set(row)) == 3 for row in table)
    if draw is draws.regular:
        assert np.ptp(np.bincount(table.ravel(), minlength=pool)) <= 1


def test_uniform_ksat_has_the_asked_shape():
    formula = ksat(default_rng(0), 40, 2.5, 5)
    assert formula.clauses.table(5).shape == (100, 5)
    assert 0.4 < (formula.clauses.literals > 0).mean() < 0.6


def test_q_sets_the_share_of_true_literals():
    model = np.ones(2000, bool)
    for q, share in [(1, 4 / 7), (0.618, 0.5)]:
        formula = clauses_around(model, 5, q, default_rng(0))
        assert satl0.check(formula, range(1, 2001))
        assert (formula.clauses.literals > 0).mean() == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("regular", [False, True])
@pytest.mark.parametrize("signed", [False, True])
def test_planted_1in3_has_a_model(regular, signed):
    formula = one_in_three(default_rng(0), 60, 1.5, True, regular, signed)
    assert satl0.solve(formula, method="cdcl").status == "SATISFIABLE"
    assert (formula.exactly_one.literals < 0).any() == signed


def test_a_folder_keeps_its_manifest_when_more_is_added(tmp_path):
    run_cli("generate", "planted", "-n", 9, "--count", 2, "-o", tmp_path)
    run_cli("generate", "1in3", "-n", 9, "--as-cnf", "-o", tmp_path)
    assert [instance.expected for instance in collect([tmp_path])] == [None, "SAT", "SAT"]


def test_too_few_variables_is_a_usage_error():
    result = run_cli("generate", "ksat", "-n", 2)
    assert (result.returncode, result.stdout) == (2, "")
