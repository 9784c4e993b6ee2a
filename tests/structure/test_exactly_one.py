import pytest
from numpy.random import default_rng

from satl0 import Formula
from satl0.reduction.cnf import to_cnf
from satl0.structure.exactly_one import find_exactly_one
from tests.helpers import brute_force, random_formula


@pytest.mark.parametrize("seed", range(60))
def test_the_models_stay_the_same(seed):
    cnf = to_cnf(random_formula(default_rng(seed), exactly_one=4, widest=4))
    assert brute_force(find_exactly_one(cnf)) == brute_force(cnf)


def test_constraints_are_found_among_other_clauses():
    found = find_exactly_one(Formula([[-3, -1], [4, 5], [1, -2, 3], [2, -1], [-3, 2], [1, 4, 5]]))
    assert (found.exactly_one, found.clauses) == ([[1, -2, 3]], [[4, 5], [1, 4, 5]])


def test_one_missing_pair_is_no_constraint():
    assert not find_exactly_one(Formula([[1, 2, 3], [-1, -2], [-2, -3]])).exactly_one
