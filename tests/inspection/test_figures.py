import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import satl0
from satl0.curriculum.tree import Curriculum, Node
from satl0.engines.familiar.patterns import Patterns
from satl0.inspection import figures, pictures
from satl0.inspection.describe import describe_curriculum, describe_student
from satl0.inspection.tree_figure import witness_columns
from satl0.learning.student import FamilyStudent, Fit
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
    pictures.save(figures.draw_student(student, "empty"), tmp_path / "empty.svg")
    assert "<svg" in (tmp_path / "empty.svg").read_text()


def peak_bytes(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_empty_rows_of_a_matrix_take_no_memory():
    tall = sparse.eye_array(2**24, 2, format="csc")
    student = TreeStudent(Knowledge(tall, 1, 1, "l1"))
    lines, peak = peak_bytes(lambda: list(describe_student(student)))
    assert "16,777,216 x 2" in lines[-2] and "rank 2," in lines[-1] and peak < 2**25

    square = sparse.eye_array(2, format="csc")
    tree = Curriculum(tall, Node(square, square, (Node(square, square),)), square, "I")
    lines, peak = peak_bytes(lambda: list(describe_curriculum(tree)))
    assert any("A X_child: 16,777,216 x 2" in line for line in lines) and peak < 2**25


def test_a_huge_block_of_a_family_is_drawn_in_little_memory():
    size, first = 10_000, np.zeros(1, int)
    patterns = Patterns(np.zeros(size, int), first, np.ones(size, int), first, first)
    student = FamilyStudent(patterns, np.zeros((1, size), bool), ("a",), Fit(0, 0, 0.0), 1.0)
    figure, peak = peak_bytes(lambda: figures.draw_family(student, "title"))
    assert figure.axes[0].get_title() == "10000 patterns x 10000 variables" and peak < size**2
