"""l0 minimisation by trying every support, for leaves whose solutions have very few non-zeros."""

from itertools import accumulate, combinations
from math import comb

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.base.errors import InputError
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.operands import as_count, solve_columns

_MOST_SUPPORTS = 2_000_000  # a search that would try more is refused


def sparsest(A: Matrix, B: Array, most: int, deadline: Deadline = NEVER) -> Array:
    """For each column b, a sparsest x with A x = b; zero if that takes over `most` non-zeros."""
    most = as_count(most, "most", least=0)
    return solve_columns(lambda A, B: _search(A, B, min(most, A.shape[1]), deadline), A, B)


def _search(A: Matrix, B: Array, most: int, deadline: Deadline) -> Array:
    n = A.shape[1]
    if any(tried > _MOST_SUPPORTS for tried in accumulate(comb(n, k) for k in range(most + 1))):
        raise InputError(
            f"brute force over {most} of {n} columns is out of reach; "
            "hand the leaves over, or make the tree deeper"
        )
    A, X = sparse.csr_array(A).toarray(), np.zeros((n, B.shape[1]))
    unsolved = np.flatnonzero(B.any(axis=0))
    for size in range(1, most + 1):
        for support in map(list, combinations(range(n), size)):
            if not len(unsolved):
                return X
            deadline.check()
            targets = B[:, unsolved]
            x = np.linalg.pinv(A[:, support]) @ targets
            misses = np.abs(A[:, support] @ x - targets).max(axis=0)
            solved = misses <= 1e-9 * np.abs(targets).max(axis=0)
            X[np.ix_(support, unsolved[solved])] = x[:, solved]
            unsolved = unsolved[~solved]
    return X
