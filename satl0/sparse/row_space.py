"""M w = b rewritten with orthonormal rows, and solved a cache-sized chunk of samples at a time."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.base.errors import OptionError
from satl0.runtime.deadline import Deadline

_MOST_ENTRIES = 25_000_000
_CHUNK_ENTRIES = 80_000


def whiten(M: Matrix, B: Array) -> tuple[Array, Array]:
    """Q with orthonormal rows, and C, such that M w = B[:, j] exactly where Q w = C[j].

    A right-hand side outside the range of M is replaced by the nearest one inside.
    """
    m, p = M.shape
    if min(m, p) * p > _MOST_ENTRIES:
        raise OptionError(
            f"a {m:,} x {p:,} system is too large for a solver that factorises it; use --l1 batch"
        )
    M = M.astype(np.float64)
    gram = M @ M.T if m < p else M.T @ M
    values, vectors = np.linalg.eigh(gram.toarray() if sparse.issparse(gram) else gram)
    in_range = values > 1e-10 * values.max(initial=0)
    values, vectors = values[in_range], vectors[:, in_range]
    if m < p:
        vectors /= np.sqrt(values)
        return vectors.T @ M, B.T @ vectors
    return vectors.T, (M.T @ B).T @ vectors / values


def solve_whitened(
    M: Matrix, B: Array, solve: Callable[[Array, Array], Array], kind: type, deadline: Deadline
) -> Array:
    """W, from `solve(Q, C)` on chunks of C. Its samples are rows, so that retiring one is cheap."""
    deadline.check()
    Q, C = whiten(M, B)
    rank, p = Q.shape
    if rank in (0, p):  # every w is a solution, or only one is
        return (C @ Q).T
    Q, C = np.ascontiguousarray(Q, kind), C.astype(kind)
    W: Array = np.empty((len(C), p), kind)
    # Where Q itself outgrows the cache, each pass over it should serve many samples.
    size = max(32, _CHUNK_ENTRIES // p)
    for start in range(0, len(C), size):
        W[start : start + size] = solve(Q, C[start : start + size])
    return W.T


def solves(Q: Array, C: Array, W: Array) -> Array:
    """Which rows of the integer matrix W solve their systems."""
    passing = np.abs(W @ Q[0] - C[:, 0]) < 1e-3  # one equation rejects most, at little cost
    residual = W[passing] @ Q.T - C[passing]
    passing[passing] = np.vecdot(residual, residual) < 1e-6
    return passing
