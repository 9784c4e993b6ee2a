import json

import pytest
from numpy.random import default_rng

import satl0
from tests.helpers import brute_force, random_formula, run_cli


@pytest.mark.parametrize("seed", range(14))
def test_all_models_are_those_of_brute_force(seed):
    formula = random_formula(default_rng(seed))
    answer = satl0.solve(formula, models="all")
    assert sorted(answer.models) == sorted(brute_force(formula))
    assert answer.complete


@pytest.mark.parametrize(
    ("wanted", "listed", "complete"), [(2, 2, False), (3, 3, True), (4, 3, True)]
)
def test_the_list_says_whether_it_is_complete(wanted, listed, complete):
    answer = satl0.solve(satl0.Formula(exactly_one=[[1, 2, 3]]), models=wanted)
    assert (len(answer.models), answer.complete) == (listed, complete)


def test_own_engines_list_models_too():
    answer = satl0.solve(satl0.Formula(exactly_one=[[1, 2, 3], [3, 4, 5]]), models=4, no_cdcl=True)
    assert len({tuple(model) for model in answer.models}) == 4
    assert "cdcl" not in {finder for _, finder in answer.listed}


def test_assumptions_are_unit_clauses():
    text = "p cnf 3 1\n1 2 0\n"
    answer = json.loads(
        run_cli("solve", "--assume", "-1", "--models", "all", "--json", stdin=text).stdout
    )
    assert (sorted(answer["models"]), answer["complete"]) == ([[-1, 2, -3], [-1, 2, 3]], True)
    assert run_cli("solve", "--assume", "-1,-2", stdin=text).returncode == 20
    assert run_cli("solve", "--assume", "9", stdin=text).returncode == 1


def test_an_endless_list_stops_before_it_fills_the_memory():
    answer = satl0.solve(satl0.Formula([[1]], variables=1_000_000), models="all")
    assert not answer.complete and "memory" in answer.reason
    assert len(set(answer.listed)) == len(answer.listed) > 100
