from itertools import combinations, product

import numpy as np
import pytest
from numpy.random import default_rng

import satl0
from satl0.base import kernels
from satl0.engines.table import ENGINES
from satl0.generate.ksat import ksat, planted
from satl0.generate.one_in_three import one_in_three
from satl0.reduction.cnf import to_cnf
from scripts.fuzz_engines import fuzz

needs_walk = pytest.mark.skipif(bool(ENGINES["walk"].missing), reason="no compiler")


def regular(variables, ratio, planted, seed=0):
    """As shuffled plain CNF."""
    rng = default_rng(seed)
    clauses = list(to_cnf(one_in_three(rng, variables, ratio, planted, True, False)).clauses)
    return satl0.Formula([rng.permutation(clauses[i]) for i in rng.permutation(len(clauses))])


def test_no_engine_is_wrong_on_small_formulas():
    own = tuple(name for name in ENGINES if name != "cdcl")  # CDCL may start a process
    outcomes = fuzz(250, 0, own) + fuzz(20, 1, ("cdcl",))
    assert min(outcomes["elimination SATISFIABLE"], outcomes["elimination UNSATISFIABLE"]) > 30
    assert outcomes["projection SATISFIABLE"] > 30
    for name in ("parity", "counting"):
        assert outcomes[f"{name} UNSATISFIABLE"] > 15 and outcomes[f"{name} lemmas"]
    assert outcomes["cdcl UNSATISFIABLE"] > 2


@pytest.mark.parametrize(
    ("ratio", "engine"), [(0.94, "projection"), (1, "elimination"), (3, "elimination")]
)
def test_regular_planted_instances_need_no_cdcl(ratio, engine):
    formula = regular(1200, ratio, planted=True)
    answer = satl0.solve(formula, fast=True, no_cdcl=True, seed=4)
    assert answer.found_by == engine
    assert answer.model == satl0.solve(formula, fast=True, no_cdcl=True, seed=4).model


@pytest.mark.parametrize("ratio", [0.94, 1])
def test_other_clauses_may_stand_beside_the_constraints(ratio):
    formula = regular(900, ratio, planted=True)
    model = satl0.solve(formula, fast=True, no_cdcl=True).model
    sides = [[-model[i], 901 + i % 40, -(902 + i % 7)] for i in range(100)] + [
        [model[5]],
        [950, 951],
    ]
    assert satl0.solve(formula.with_clauses(sides), fast=True, no_cdcl=True).model is not None


@pytest.mark.parametrize("seed", range(4))
def test_unplanted_regular_instances_are_refuted_with_a_certificate(seed):
    answer = satl0.solve(regular(900, 1, planted=False, seed=seed), no_cdcl=True)
    assert (answer.status, answer.checked_by) == ("UNSATISFIABLE", ("certificate",))


def test_a_clause_against_the_pinned_model_is_refuted():
    formula = one_in_three(default_rng(0), 300, 1.2, True, True, True)
    model = satl0.solve(formula, method="elimination").model
    answer = satl0.solve(formula.with_clauses([[-x for x in model[:3]]]), method="elimination")
    assert (answer.status, answer.checked_by) == ("UNSATISFIABLE", ("certificate",))


@pytest.mark.parametrize("size", [2, 3])
def test_counting_arguments_are_found_in_large_kernels(size):
    """Eleven points can't be covered by disjoint pairs, nor by triples."""
    sets = [s for s in product(range(11), repeat=size) if all(np.diff(s) > 0)]
    cover = [[i for i, s in enumerate(sets, 1) if point in s] for point in range(11)]
    answer = satl0.solve(satl0.Formula(exactly_one=cover), method="elimination")
    assert (answer.status, answer.checked_by) == ("UNSATISFIABLE", ("certificate",))


@needs_walk
@pytest.mark.parametrize(
    "formula", [planted(default_rng(0), 300, 4.2, 1), ksat(default_rng(0), 80, 18, 5)]
)
def test_the_walk_solves_random_formulas(formula):
    assert satl0.solve(formula, method="walk").found_by == "walk"


def test_without_its_kernel_the_walk_steps_aside_and_says_so(monkeypatch):
    monkeypatch.setattr(kernels, "is_built", lambda _: False)
    answer = satl0.solve([[1, 2], [-1, 3]], fast=True)
    assert answer.found_by == "cdcl"
    assert kernels.not_built("the engine walk") in answer.story
    assert satl0.solve([[1, 2]], method="walk").reason == kernels.not_built("the engine walk")


@pytest.mark.parametrize("method", ["l1", *(name for name in ENGINES if not ENGINES[name].refutes)])
def test_an_incomplete_method_never_refutes(method):
    formula = satl0.Formula(exactly_one=[[1, 2, 3], [1, 2, 4], [1, 3, 4], [2, 3, 4]])
    assert satl0.solve(formula, method=method).status == "UNKNOWN"


def test_elimination_joins_in_where_cdcl_is_stuck():
    """Disjoint triples can't cover 22 points, though fractions of them can, and so can parities."""
    triples = list(combinations(range(22), 3))
    cover = [[i for i, triple in enumerate(triples, 1) if point in triple] for point in range(22)]
    answer = satl0.solve(satl0.Formula(exactly_one=cover), fast=True, time=60)
    assert (answer.found_by, answer.checked_by) == ("elimination", ("certificate",))
