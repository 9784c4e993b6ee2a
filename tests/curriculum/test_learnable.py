from dataclasses import replace

import numpy as np
from scipy import sparse

import satl0
from satl0.curriculum.general import curriculum_one, extend
from satl0.curriculum.learnable import Verdict, conditions
from tests.helpers import planted_3sat


def verdicts(curriculum):
    return [{c.number: c.verdict for c in node} for node in conditions(curriculum)]


def around_a_formula(kind):
    formula, model = planted_3sat(20, 60, 0)
    return satl0.build_curriculum(satl0.to_system(formula), model, kind)


def gaussian(rows, **sizes):
    A = np.random.default_rng(0).standard_normal((rows, 64))
    return curriculum_one(A, np.ones(64), depth=1, **sizes)


def test_curriculum_two_meets_all_that_can_be_decided():
    for node in verdicts(around_a_formula("II")):
        assert node.pop(7) == Verdict.UNDECIDED
        assert set(node.values()) == {Verdict.HOLDS}


def test_assignments_break_rank_and_null_space():
    _, parent, leaf, *_ = verdicts(around_a_formula("III"))
    assert parent[4] == leaf[3] == Verdict.FAILS


def test_a_large_kernel_test_stays_open():
    root, leaf, _ = verdicts(gaussian(59, columns=210))
    assert root[4] == leaf[6] == Verdict.UNDECIDED
    assert root[7] == Verdict.FAILS


def test_a_parent_must_lie_in_the_span_of_its_children():
    tree = gaussian(40, columns=2)
    assert all(node[1] == Verdict.HOLDS for node in verdicts(extend(tree)) if 1 in node)
    stranger = replace(tree.root, X=sparse.eye_array(64, 2, format="csc"))
    root = verdicts(replace(tree, root=stranger))[0]
    assert (root[1], root[4]) == (Verdict.FAILS, Verdict.UNDECIDED)
