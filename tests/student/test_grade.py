import numpy as np
import pytest
from scipy import sparse

from satl0.student.grade import grade
from satl0.student.lesson import Lesson


@pytest.mark.parametrize("scale", [1, 100, 1000, 0.3])
def test_only_sparse_solutions_of_non_zero_problems_pass(scale):
    A = scale * np.array([[1, 1, 0], [0, 1, 1]])
    attempts = [
        ([0, 1, 0], [0.1, 0.9, 0], True),
        ([0, 1, 0], [1, 0, 0], False),
        ([0, 1, 0], [-1, 2, -1], False),  # solves it, but is too dense
        ([0, 1, 0], [0, 257, 0], False),
        ([0, 1, 0], [0, 1, np.nan], False),
        ([0, 0, 0], [0, 0, 0], False),
    ]
    for solution, attempt, passes in attempts:
        lesson = Lesson(sparse.csr_array(A), sparse.csr_array(A @ np.c_[solution]), 3, 1, 2)
        assert grade(lesson, np.c_[attempt])[1].tolist() == [passes]


@pytest.mark.filterwarnings("error")
def test_a_diverged_solution_fails_without_a_warning():
    A = np.array([[0.3, -0.3], [0.3, 0.3]])
    lesson = Lesson(sparse.csr_array(A), sparse.csr_array(A), 2, 1, 2)
    assert grade(lesson, np.array([[np.inf, 0], [np.inf, 1]]))[1].tolist() == [False, True]
