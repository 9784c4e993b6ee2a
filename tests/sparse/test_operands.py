"""The mathematical entries take what people hand them, or raise InputError."""

import numpy as np
import pytest
from scipy import sparse

from satl0 import InputError, train
from satl0.curriculum.build import curriculum_around
from satl0.curriculum.general import curriculum_one
from satl0.curriculum.precondition import preconditioner
from satl0.experiments.table_one import reproduce
from satl0.factor.l4 import l4
from satl0.factor.rules import hebbian_rule
from satl0.factor.samples import Samples
from satl0.sparse import diagnostics
from satl0.sparse.brute_force import sparsest
from satl0.sparse.gradient import gradient
from satl0.sparse.l1 import SOLVERS, minimise_l1
from satl0.sparse.omp import omp
from satl0.student.solvers import solve_with_knowledge

A, b, SPARSEST = [[1, 0, 1], [0, 1, 1]], [2, 2], [0, 0, 2]
SIGNED = [[1, 0, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1]]


@pytest.fixture(scope="module")
def curriculum():
    rng = np.random.default_rng(0)
    return curriculum_one(rng.standard_normal((20, 16)), np.ones(16), depth=1, columns=2)


@pytest.mark.parametrize("form", [list, np.array, sparse.csr_array, sparse.dok_matrix])
@pytest.mark.parametrize("solver", sorted(set(SOLVERS) - {"cvxpy", "lstsq"}))
def test_a_vector_gets_a_vector_and_columns_get_columns(form, solver):
    assert minimise_l1(form(A), b, solver) == pytest.approx(np.array(SPARSEST), abs=1e-3)
    assert minimise_l1(form(A), form([[2], [2]]), solver).shape == (3, 1)


@pytest.mark.parametrize(
    "solve",
    [
        omp,
        gradient,
        lambda A, b: sparsest(A, b, 1),
        lambda A, b: solve_with_knowledge(A, np.eye(3), b),
    ],
)
def test_the_other_solvers_take_the_same_operands(solve):
    assert solve(A, b) == pytest.approx(np.array(SPARSEST), abs=1e-3)
    with pytest.raises(InputError, match="2 rows"):
        solve(A, [1, 2, 3])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: minimise_l1(A, [1, np.nan]), "NaN"),
        (lambda: minimise_l1([[1], [1, 2]], b), "different lengths"),
        (lambda: minimise_l1(None, b), "real numbers"),
        (lambda: minimise_l1(A, b, 3), "unknown l1 solver"),
        (lambda: diagnostics.rank([[np.inf]]), "infinity"),
        (lambda: diagnostics.has_nsp(A, 1.5), "order"),
        (lambda: diagnostics.rip_lower_bound(A, 1, seed=-1), "seed"),
        (lambda: preconditioner(A, np.eye(2)), "3 rows"),
        (lambda: l4(np.eye(3), 0), "Samples"),
        (lambda: Samples(np.eye(3), 0, 1), "columns"),
        (lambda: hebbian_rule(np.eye(3), np.eye(2)), "3 rows"),
        (lambda: curriculum_one(A, [1, 1, np.nan], depth=1), "NaN"),
        (lambda: curriculum_one(A, [1, 1, 1], depth=1, samples=0), "samples"),
        (lambda: curriculum_one(A, [1, 1, 1], depth=1, sparsity=2), "pair"),
        (lambda: curriculum_around(SIGNED, [1, 0, 0]), "4 entries"),
        (lambda: curriculum_around(SIGNED, [1, 0, 0, 1], leaves=[[0], [2]]), "each leaf"),
        (lambda: curriculum_around(SIGNED, [1, 0, 0, 1], seed="a"), "seed"),
        (lambda: reproduce("paper"), "methods"),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_train_wants_lessons(curriculum):
    with pytest.raises(InputError, match=r"curriculum.lessons\(\)"):
        train(curriculum)


@pytest.mark.parametrize("part", ["l1", "factor"])
@pytest.mark.parametrize(
    "spoil", [lambda _: None, lambda M: M[1:], lambda M: M * np.nan, lambda M: M + np.inf]
)
def test_a_plug_in_with_a_bad_result_is_named(curriculum, part, spoil):
    def my_part(*arguments):
        return spoil((SOLVERS["batch"] if part == "l1" else l4)(*arguments))

    with pytest.raises(InputError, match="my_part"):
        train(curriculum.lessons(hand_over_leaves=True), **{part: my_part})
