"""The root's problem needs l1, and the answer says so truly."""

import numpy as np
import pytest
from scipy import sparse

import satl0
from satl0.curriculum.learnable import Verdict, conditions
from satl0.sparse import diagnostics
from satl0.sparse.l1 import minimise_l1
from tests.helpers import planted_3sat

FORMULA, MODEL = planted_3sat(30, 128, seed=2)
SYSTEM = satl0.to_system(FORMULA)


def dense_least_squares(M, B, integral, deadline):
    return np.linalg.lstsq(M.toarray(), B, rcond=None)[0]


def regular_one_in_three(n=120):
    """Each true variable is in one or two constraints, and so is each false one."""
    rng, constraints = np.random.default_rng(0), n * 3 // 5
    true, false = np.arange(1, n // 3 + 1), np.arange(n // 3 + 1, n + 1)
    while True:
        rows = np.column_stack(
            [
                np.resize(true, constraints),
                rng.permutation(np.resize(false, 2 * constraints)).reshape(-1, 2),
            ]
        )
        if (rows[:, 1] != rows[:, 2]).all():
            return satl0.Formula(exactly_one=rows.tolist()), [*true.tolist(), *(-false).tolist()]


@pytest.mark.parametrize("instance", [(FORMULA, MODEL), regular_one_in_three()])
def test_l1_solves_the_default_root_and_least_squares_does_not(instance):
    formula, model = instance
    answer = satl0.solve(formula, witness=model)
    problem = answer.root_problem
    assert answer.found_by == "curriculum" and problem.least_squares_solves is False
    assert 0 < problem.kernel <= answer.nodes[0].kernel
    assert problem.describe() in answer.story
    for l1 in ("lstsq", dense_least_squares):
        recalled = satl0.solve(formula, method="student", student=answer.student, l1=l1)
        assert recalled.status == "UNKNOWN"


@pytest.mark.parametrize("l1", ["lstsq", dense_least_squares])
def test_no_second_draw_rescues_the_control(l1):
    formula, model = regular_one_in_three()
    answer = satl0.solve(formula, witness=model, l1=l1)
    assert answer.status == "UNKNOWN"
    assert not any("draws again" in line for line in answer.story)


def test_few_columns_leave_no_kernel_and_least_squares_would_do():
    answer = satl0.solve(FORMULA, witness=MODEL, columns=4)
    assert answer.root_problem.kernel == 0 and answer.root_problem.least_squares_solves
    recalled = satl0.solve(FORMULA, method="student", student=answer.student, l1="lstsq")
    assert recalled.status == "SATISFIABLE"


def test_columns_set_the_width_of_a_block():
    root = satl0.build_curriculum(SYSTEM, MODEL, columns=40).root
    assert root.X.shape[1] == 40 * root.blocks
    with pytest.raises(satl0.InputError, match=r"at most .* columns"):
        satl0.solve([[1, 2, 3]], columns=50)


def test_marks_give_each_node_and_add_up_to_the_levels():
    answer = satl0.solve(FORMULA, witness=MODEL)
    for level in answer.levels:
        nodes = [node for node in answer.nodes if node.depth == level.depth]
        assert sum(node.validated for node in nodes) == level.validated > 0

    tree = satl0.build_curriculum(SYSTEM, MODEL, seed=1)
    root, *_, leaf = satl0.mark(tree, satl0.train(tree.lessons()))
    M = (tree.A @ tree.root.X).toarray()
    assert root.recovered and root.kernel == M.shape[1] - np.linalg.matrix_rank(M)
    assert root.child_kernel > root.kernel and leaf.child_kernel is None
    assert not satl0.mark(tree, answer.student)[0].recovered
    with pytest.raises(satl0.InputError, match="another curriculum"):
        satl0.mark(satl0.build_curriculum(SYSTEM, MODEL, depth=3), answer.student)


def test_the_control_gives_the_solution_of_least_norm():
    rng = np.random.default_rng(0)
    M, B = rng.standard_normal((20, 50)), rng.standard_normal((20, 3)) * [1, 0, 5]
    W = minimise_l1(sparse.csr_array(M), B, "lstsq")
    assert np.allclose(W, np.linalg.pinv(M) @ B, atol=1e-6)


def test_the_bound_by_entries_is_exact_for_one_entry_and_safe_for_two():
    M = np.random.default_rng(0).standard_normal((6, 8))
    assert diagnostics.nsp_share_by_entries(M, 1) == pytest.approx(diagnostics.nsp_share(M, 1))
    assert diagnostics.nsp_share_by_entries(M, 2) >= diagnostics.nsp_share(M, 2) - 1e-9


def test_the_preset_has_the_null_space_property_with_a_kernel():
    formula, model = regular_one_in_three()
    tree = satl0.build_curriculum(satl0.to_system(formula), model, "II", depth=1, columns=70)
    found = conditions(tree)
    assert all(c.verdict != Verdict.FAILS for node in found for c in node)
    (nsp,) = (c for c in found[0] if c.number == 4)
    assert nsp.verdict == Verdict.HOLDS and "kernel of dimension" in nsp.figure
