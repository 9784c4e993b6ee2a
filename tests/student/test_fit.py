"""Learning with no teacher."""

from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from scipy import sparse

from satl0.base.errors import InputError
from satl0.factor.scale import same_columns
from satl0.inspection.views import VIEWS
from satl0.sparse.l1 import minimise_l1
from satl0.student.fit import fit
from satl0.student.student import Student


class Hidden:
    """A class with more columns than A has rows."""

    def __init__(self, real=False, density=1.0):
        self.rng, self.real = np.random.default_rng(1), real
        self.A = self.rng.standard_normal((60, 180)) * (self.rng.random((60, 180)) < density)
        self.X = self.columns(180, 64, 5)

    def columns(self, rows, count, non_zeros):
        entries = self.rng.standard_normal((rows, count))
        entries[non_zeros:] = 0
        return self.rng.permuted(entries if self.real else np.sign(entries), axis=0)

    def draw(self, count, sparsity, noise=0.0):
        x = self.X @ self.columns(self.X.shape[1], count, sparsity)
        B = self.A @ x
        error = self.rng.standard_normal(B.shape) * np.linalg.norm(B, axis=0) / np.sqrt(len(B))
        return B + noise * error, x


def errors(found, x):
    return np.linalg.norm(found - x, axis=0) / np.linalg.norm(x, axis=0)


@pytest.fixture(scope="module")
def student():
    hidden = Hidden()
    return fit(hidden.A, hidden.draw(800, 2)[0])


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize("noise", [0.0, 0.01])
def test_hard_problems_are_solved_after_easy_ones(real, noise):
    hidden = Hidden(real)
    student = fit(hidden.A, hidden.draw(800, 2, noise)[0], noise=noise)
    B, x = hidden.draw(30, 10, noise)
    found = student.solve(B)
    assert student.X.shape == hidden.X.shape
    assert found.solved.all() and errors(found.x, x).max() < max(1e-4, 3 * noise)
    assert np.allclose(found.residual, errors(hidden.A @ found.x, B))
    assert errors(minimise_l1(hidden.A, B[:, :2]), x[:, :2]).min() > 0.1


@pytest.mark.parametrize("columns", [64, 100])
def test_the_hidden_columns_come_out_of_a_sparse_matrix(columns):
    hidden = Hidden(density=0.3)
    B = sparse.csc_array(hidden.draw(800, 2)[0])
    assert same_columns(fit(sparse.csr_matrix(hidden.A), B, columns).X, hidden.X)


@pytest.mark.parametrize("noise", [0.0, 0.01, 0.3])
def test_outsiders_are_reported_though_they_have_exact_solutions(student, noise):
    assert np.linalg.matrix_rank(student.A @ student.X) == 60
    found = student.solve(np.random.default_rng(2).standard_normal((60, 30)), noise=noise)
    assert not found.solved.any() and np.isnan(found.x).all()


def test_noise_is_borne_only_as_far_as_stated(student):
    B, _ = Hidden().draw(10, 6, noise=0.02)
    assert not student.solve(B, noise=0.002).solved.any()
    assert student.solve(B, noise=0.02).solved.all()


def test_vectors_zeros_and_no_problems(student):
    B, x = Hidden().draw(1, 8)
    found = student.solve(B[:, 0])
    assert found.solved and found.x.shape == (180,) and np.allclose(found.x, x[:, 0])
    assert not student.solve(np.zeros(60)).x.any()
    assert student.solve(B[:, :0]).x.shape == (180, 0)
    with pytest.raises(FrozenInstanceError):
        found.solved = False


def test_children_open_a_next_level(student):
    hidden = Hidden()
    hidden.X = hidden.X @ hidden.columns(64, 24, 5)
    easy, _ = hidden.draw(300, 2)
    with pytest.raises(InputError, match="nothing can be learnt"):
        fit(hidden.A, easy[:, :60])
    overlapping = [student.X[:, :40], student.X[:, 30:].toarray()]
    for children in (student, overlapping):
        assert same_columns(fit(hidden.A, easy, children=children).X, hidden.X)


def test_it_says_why_nothing_is_learnt():
    hidden = Hidden()
    easy, _ = hidden.draw(800, 2)
    unrelated = hidden.A[:, :40] @ hidden.columns(40, 400, 4)
    for B, options, cause in [
        (hidden.rng.standard_normal((60, 20)), {}, "none of the 20"),
        (np.zeros((60, 5)), {}, "none of the 5"),
        (easy[:, :30], {}, "more samples"),
        (easy, {"columns": 30}, "span 64"),
        (unrelated, {}, "no columns were found"),
    ]:
        with pytest.raises(InputError, match=cause):
            fit(hidden.A, B, **options)


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"A": np.zeros((3, 4))}, "is zero"),
        ({"A": np.zeros((3, 0))}, "empty"),
        ({"B": np.ones((2, 5))}, "3 rows"),
        ({"B": np.full((3, 5), np.nan)}, "NaN"),
        ({"columns": 0}, "columns"),
        ({"noise": 1}, "noise"),
        ({"noise": "low"}, "noise"),
        ({"children": [np.eye(3)]}, "child 1"),
    ],
)
def test_bad_input_is_named(change, cause):
    with pytest.raises(InputError, match=cause):
        fit(**{"A": np.eye(3, 4), "B": np.ones((3, 5))} | change)


def test_it_is_stored_and_inspected(student, tmp_path):
    replace(student, noise=0.01).save(tmp_path / "student.npz")
    loaded = Student.load(tmp_path / "student.npz")
    B, x = Hidden().draw(5, 10, noise=0.01)
    assert errors(loaded.solve(B).x, x).max() < 0.03
    view = VIEWS[type(loaded)]
    assert "64 columns" in next(iter(view.lines(loaded)))
    assert view.draw(loaded, "title").axes


def test_a_damaged_file_is_refused(student, tmp_path):
    for change in ({"noise": 2.0}, {"validated": 801}, {"X": student.X[1:]}, {"X": 0 * student.X}):
        replace(student, **change).save(tmp_path / "student.npz")
        with pytest.raises(InputError, match="damaged"):
            Student.load(tmp_path / "student.npz")
