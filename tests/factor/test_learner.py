import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from satl0 import DictionaryLearner, InputError
from satl0.factor import dictionary
from satl0.factor.greedy_codes import greedy_codes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def planted(features=32, atoms=48, sparsity=3, count=1500, values=lambda v: v, noise=0.0):
    rng = np.random.default_rng(5)
    truth = rng.standard_normal((atoms, features))
    truth /= np.linalg.norm(truth, axis=1, keepdims=True)
    support = rng.random((count, atoms)).argsort(axis=1) < sparsity
    samples = (values(rng.standard_normal((count, atoms))) * support) @ truth
    return truth, samples + noise * samples.std() * rng.standard_normal(samples.shape)


def error(learner, samples):
    rebuilt = learner.inverse_transform(learner.transform(samples))
    return np.linalg.norm(rebuilt - samples) / np.linalg.norm(samples)


@pytest.mark.parametrize("values", [np.sign, np.positive, np.abs])
@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("atoms, sparsity", [(16, 2), (48, 3), (64, 1)])
def test_atoms_and_sparsity_are_found(values, noise, atoms, sparsity):
    truth, samples = planted(32, atoms, sparsity, 2000, values, noise)
    learner = DictionaryLearner(atoms, random_state=0).fit(samples[:1800])
    assert learner.sparsity_ == sparsity
    assert np.abs(truth @ learner.components_.T).max(axis=1).min() > 0.99
    assert error(learner, samples[1800:]) < noise + 0.02
    assert np.median(np.count_nonzero(learner.transform(samples), axis=1)) == sparsity


def test_an_offset_takes_one_atom():
    truth, samples = planted(values=np.sign)
    learner = DictionaryLearner(49, random_state=0).fit(samples + 2)
    assert learner.sparsity_ == 4
    assert np.median(np.abs(truth @ learner.components_.T).max(axis=1)) > 0.98
    assert error(learner, samples + 2) < 0.01


def test_an_offset_that_cannot_catch_up_is_abandoned(monkeypatch):
    rng = np.random.default_rng(0)
    samples = rng.random((600, 24)) ** 2  # a large mean, but no constant part
    results, alternate = [], dictionary._alternate
    monkeypatch.setattr(
        dictionary, "_alternate", lambda *given: results.append(alternate(*given)) or results[-1]
    )
    DictionaryLearner(40, sparsity=2, random_state=0).fit(samples)
    assert [result is None for result in results] == [False, True]


def test_a_given_sparsity_limits_the_codes():
    codes = DictionaryLearner(48, sparsity=2, random_state=0).fit_transform(planted()[1])
    assert codes.shape == (1500, 48)
    assert np.count_nonzero(codes, axis=1).max() == 2


def test_codes_are_least_squares_on_their_support():
    atoms, samples = planted(count=20, noise=0.5)
    for sample, code in zip(samples, greedy_codes(atoms, samples, 5).codes, strict=True):
        assert np.count_nonzero(code) == 5
        assert np.allclose(code[code != 0], np.linalg.lstsq(atoms[code != 0].T, sample)[0])


@pytest.mark.parametrize(
    "form, scale",
    [
        (np.ndarray.tolist, 1),
        (sparse.csr_array, 1),
        (np.asarray, 2.0**600),
        (np.asarray, 2.0**-600),
    ],
)
def test_form_and_scale_change_nothing(form, scale):
    samples = planted(16, 12, 2, 300)[1]
    expected = DictionaryLearner(12, random_state=1).fit_transform(samples)
    learner = DictionaryLearner(12, random_state=1).fit(form(samples * scale))
    codes = pickle.loads(pickle.dumps(learner)).transform(form(samples * scale))
    assert np.allclose(codes / scale, expected)


@pytest.mark.parametrize("atoms", [None, 1, 2, 20])
@pytest.mark.parametrize(
    "samples",
    [[[1, 2, 3]], [[1], [-2], [0]], np.ones((9, 4)), np.eye(5), [[1, 0, 0, 0], [0] * 4] * 3],
)
def test_degenerate_samples_give_unit_atoms(samples, atoms):
    learner = DictionaryLearner(atoms, random_state=0).fit(samples)
    assert np.allclose(np.linalg.norm(learner.components_, axis=1), 1)
    assert len(learner.components_) == (atoms or np.shape(samples)[1])
    assert error(learner, np.array(samples)) < (1e-3 if atoms == 20 else 1)


@pytest.mark.parametrize(
    "options, samples, cause",
    [
        ({}, [1, 2], "matrix"),
        ({}, [[1, np.nan]], "NaN"),
        ({}, [["a"]], "real numbers"),
        ({}, np.zeros((0, 3)), "empty"),
        ({}, np.zeros((3, 3)), "not zero"),
        ({"n_components": 0}, np.eye(3), "n_components"),
        ({"sparsity": 4}, np.eye(3), "sparsity"),
        ({"max_iter": 1.5}, np.eye(3), "max_iter"),
        ({"tol": "x"}, np.eye(3), "tol"),
        ({"random_state": -1}, np.eye(3), "random_state"),
        ({"alpha": 1}, np.eye(3), "alpha"),
    ],
)
def test_bad_input_names_its_cause(options, samples, cause):
    with pytest.raises(InputError, match=cause):
        DictionaryLearner().set_params(**options).fit(samples)


@pytest.mark.parametrize("method", ["transform", "inverse_transform", "score"])
def test_use_needs_a_fit_of_the_same_width(method):
    learner = DictionaryLearner()
    with pytest.raises(InputError, match="call fit first"):
        getattr(learner, method)(np.eye(3))
    with pytest.raises(InputError, match="3 columns"):
        getattr(learner.fit(np.eye(3)), method)(np.eye(4))


def test_scikit_learn_can_clone_chain_and_search():
    pytest.importorskip("sklearn")
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline

    samples = planted(16, 12, 2, 400)[1]
    pipeline = make_pipeline(DictionaryLearner(random_state=0))
    search = GridSearchCV(pipeline, {"dictionarylearner__n_components": [4, 12]}, cv=2)
    assert search.fit(samples).transform(samples).shape == (400, 12)


def test_scikit_learn_is_not_loaded():
    program = "import sys, satl0; satl0.DictionaryLearner().fit_transform([[1, 2]]); "
    subprocess.run(
        [sys.executable, "-c", program + "assert 'sklearn' not in sys.modules"], check=True
    )
