"""Dictionary learning behind scikit-learn's estimator conventions, without depending on it."""

from numbers import Real
from typing import Any, Self

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import InputError, OptionError
from satl0.base.seeds import Seed, as_generator
from satl0.factor.dictionary import learn_dictionary, spare_steps
from satl0.factor.greedy_codes import greedy_codes, unit_rows
from satl0.sparse.operands import as_count, as_dense

_PARAMETERS = ("n_components", "sparsity", "max_iter", "tol", "random_state")
# A sample whose entries are all below this share of the largest entry in X is left out of learning.
# In single precision it would be lost beside the others.
_FAINTEST = 1e-7


class DictionaryLearner:
    """Learn atoms such that each sample, a row of X, is near a combination of a few of them.

    `n_components` is the number of atoms, by default that of the features, which it may exceed.
    `sparsity` is the most atoms in a sample. By default that of a typical sample is estimated, and
    heavy noise can make the estimate too high. Learning ends after `max_iter` rounds, or after
    three in a row that lower the squared error by less than the share `tol`. `random_state` is a
    seed, a Generator or a RandomState.

    `fit` sets `components_` (the atoms, as unit rows), `sparsity_`, `n_iter_` and `n_features_in_`.
    The class follows scikit-learn's conventions, but doesn't need it. Bad input, and use before
    `fit`, raise InputError.

    Learning is a local search, so nothing guarantees the best dictionary. Give it 20 samples or
    more for each atom, and expect a sparsity of up to about an eighth of the features to be learnt.
    Samples are not centred: a constant offset takes one atom, and one place in each code, so add
    one to `n_components` for it. Sparse matrices are made dense, and atoms are learnt in single
    precision.
    """

    components_: Array
    sparsity_: int
    n_iter_: int
    n_features_in_: int

    def __init__(
        self,
        n_components: int | None = None,
        *,
        sparsity: int | None = None,
        max_iter: int = 100,
        tol: float = 0.005,
        random_state: Seed = None,
    ) -> None:
        # scikit-learn's clone needs these stored as given, so `fit` checks them.
        self.n_components = n_components
        self.sparsity = sparsity
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the atoms. `y` is ignored."""
        samples = _as_rows(X, "X")
        if not samples.any():
            raise InputError("X must hold a sample that is not zero")
        features = samples.shape[1]
        count = as_count(
            features if self.n_components is None else self.n_components, "n_components"
        )
        sparsity = self._given_sparsity(count, features)
        rounds = as_count(self.max_iter, "max_iter")
        if not (isinstance(self.tol, Real) and 0 <= self.tol < 1):
            raise OptionError(f"tol must be a number from 0 to below 1, not {self.tol!r}")
        sizes = np.abs(samples).max(axis=1)
        samples = (samples[sizes / sizes.max() > _FAINTEST] / sizes.max()).astype(np.float32)
        learnt = learn_dictionary(samples, count, sparsity, rounds, self.tol, self._generator())
        self.components_ = unit_rows(learnt.atoms.astype(np.float64))
        self.sparsity_, self.n_iter_, self.n_features_in_ = learnt.sparsity, learnt.rounds, features
        return self

    def transform(self, X: Any) -> Array:
        """The sparse codes, a row for each sample, with X near `codes @ components_`.

        If the sparsity was estimated, a sample that clearly needs more atoms gets up to twice it.
        """
        atoms = self._atoms()
        samples = _as_rows(X, "X", self.n_features_in_)
        given = self._given_sparsity(*atoms.shape)
        spare = 0 if given else spare_steps(atoms, self.sparsity_, self.sparsity_)
        # Squares of very large or small entries would leave the range of floating point.
        sizes = np.abs(samples).max(axis=1, keepdims=True)
        sizes[sizes == 0] = 1
        coding = greedy_codes(
            atoms, samples / sizes, given or self.sparsity_, spare, use_spare=True
        )
        return coding.codes * sizes

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        return self.fit(X).transform(X)

    def inverse_transform(self, X: Any) -> Array:
        """The samples that the codes X stand for."""
        atoms = self._atoms()
        return _as_rows(X, "the codes", len(atoms)) @ atoms

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the mean squared error of an entry's reconstruction, so that more is better.

        More atoms in a code always lower that error, so don't choose `sparsity` by this score.
        """
        rebuilt = self.inverse_transform(self.transform(X))
        return -float(np.square(_as_rows(X, "X") - rebuilt).mean())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _PARAMETERS}

    def set_params(self, **params: Any) -> Self:
        if unknown := sorted(params.keys() - _PARAMETERS):
            raise OptionError(f"{unknown[0]} is no parameter: use {', '.join(_PARAMETERS)}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so only then is it imported."""
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(),
            input_tags=InputTags(sparse=True),
        )

    def _atoms(self) -> Array:
        if not hasattr(self, "components_"):
            raise InputError("this DictionaryLearner is not fitted yet: call fit first")
        return self.components_

    def _given_sparsity(self, count: int, features: int) -> int | None:
        if self.sparsity is None:
            return None
        sparsity = as_count(self.sparsity, "sparsity")
        if sparsity > min(count, features):
            raise OptionError(
                f"sparsity is {sparsity}, but can't exceed the {count} components "
                f"or the {features} features"
            )
        return sparsity

    def _generator(self) -> np.random.Generator:
        try:
            return as_generator(self.random_state)
        except OptionError as error:
            raise OptionError(f"random_state: {error}") from None


def _as_rows(value: Any, name: str, columns: int | None = None) -> Array:
    rows = as_dense(value, name).astype(np.float64, copy=False)
    if not rows.size:
        raise InputError(f"{name} must not be empty, but has the shape {rows.shape}")
    if columns not in (None, rows.shape[1]):
        raise InputError(f"{name} must have {columns} columns, as fitted, not {rows.shape[1]}")
    return rows
