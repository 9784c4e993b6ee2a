import numpy as np
import pytest
from scipy import sparse

import satl0
from satl0.inspection import figures
from satl0.inspection.describe import describe_student
from satl0.inspection.tree_figure import witness_columns
from satl0.student.tree import Knowledge, TreeStudent
from tests.helpers import planted_3sat

FORMULA, MODEL = planted_3sat(20, 60, 0)
SYSTEM = satl0.to_system(FORMULA)


@pytest.mark.parametrize("kind", ["I", "II", "III"])
def test_the_marked_columns_add_up_to_the_witness(kind):
    tree = satl0.build_curriculum(SYSTEM, MODEL, kind)
    x = tree.root.X @ witness_columns(tree.root.X, tree.S)
    assert SYSTEM.decode(x).tolist() == [literal for literal in MODEL if literal > 0]


def test_a_deep_tree_says_what_it_leaves_out():
    tree = satl0.build_curriculum(SYSTEM, MODEL, depth=5)
    [axes] = figures.draw_curriculum(tree, "deep").axes
    assert len(axes.images) == 15
    assert [text.get_text() for text in axes.texts].count("6 more nodes below") == 8


def test_a_student_that_learnt_nothing(tmp_path):
    student = TreeStudent(Knowledge(sparse.csc_array((6, 0), dtype=np.float32), 5, 0, "l1"))
    assert "rank 0" in "".join(describe_student(student))
    figures.save(figures.draw_student(student, "empty"), tmp_path / "empty.svg")
    assert "<svg" in (tmp_path / "empty.svg").read_text()
