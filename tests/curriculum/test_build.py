import numpy as np
import pytest

import satl0
from satl0.factor.scale import same_columns
from satl0.sparse.signed import fold
from tests.helpers import planted_3sat

FORMULA, MODEL = planted_3sat(20, 85, seed=2)
SYSTEM = satl0.to_system(FORMULA)


@pytest.mark.parametrize("kind", ["I", "II", "III"])
def test_a_parent_is_the_sum_of_its_children(kind):
    for _, node in satl0.build_curriculum(SYSTEM, MODEL, kind, depth=3).root.walk():
        if node.children:
            assert (node.X != node.children[0].X + node.children[1].X).nnz == 0


@pytest.mark.parametrize("fill", ["signs", "assignments"])
def test_samples_of_curriculum_three_are_signed_l0_minimisers(fill):
    for _, node in satl0.build_curriculum(SYSTEM, MODEL, fill=fill).root.walk():
        Y = (node.X @ node.Z).toarray()
        assert set(np.unique(Y)) == {-1, 0, 1}
        assert np.array_equal(np.count_nonzero(Y, axis=0), np.count_nonzero(fold(Y), axis=0))


def test_a_depth_beyond_the_instance_is_refused():
    with pytest.raises(satl0.InputError, match="from 1 to 8, not 9"):
        satl0.build_curriculum(SYSTEM, MODEL, depth=9)


def test_a_wrong_witness_is_refused():
    with pytest.raises(satl0.InputError, match="no model"):
        satl0.build_curriculum(SYSTEM, [-literal for literal in MODEL][:5])


def test_a_stored_curriculum_teaches_the_same(tmp_path):
    curriculum = satl0.build_curriculum(SYSTEM, satl0.solve(FORMULA, method="cdcl"))
    curriculum.save(tmp_path / "tree.npz")
    student = satl0.train(satl0.Curriculum.load(tmp_path / "tree.npz").lessons())
    assert same_columns(student.X, curriculum.root.X)
    assert student.witness_from == "cdcl"
