"""M w = b rewritten with orthonormal rows, and solved a cache-sized chunk of samples at a time.

Making the rows orthonormal is called *whitening*. Its result is dense, which limits the size of M.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.base.errors import OptionError
from satl0.runtime.blas import one_blas_thread
from satl0.runtime.cores import in_threads, runs_of
from satl0.runtime.deadline import Deadline
from satl0.sparse.operands import is_quicker_dense, to_dense

_MOST_ENTRIES = 25_000_000  # of the dense Q, which has min(rows, columns) x columns at most
_CHUNK_ENTRIES = 80_000  # of W in one chunk of samples, so that the iterates stay in the cache
# A direction is left out if its eigenvalue in M's Gram matrix is below this share of the largest.
_WEAKEST_DIRECTION = 1e-10
# A row below this share of the longest may be stretched to that share, so that it isn't left out as
# a weak direction. Rows are measured by their largest entries.
_SHORT_ROW = 1e-2
# A row below this many machine epsilons times the longest is never stretched. It is taken for a
# zero row with rounding errors.
_NOISY_ROW = 64


class RowSpace:
    """Q with orthonormal rows, such that M w = b exactly where Q w = `reduced(b)` @ T.

    A right-hand side outside the range of M stands for the nearest one inside. Directions that M
    shrinks 100,000 times more than others are left out.
    """

    def __init__(self, M: Matrix) -> None:
        m, p = M.shape
        if min(m, p) * p > _MOST_ENTRIES:
            raise OptionError(
                f"a {m:,} x {p:,} system is too large for a solver that factorises it; "
                "use --l1 batch"
            )
        if sparse.issparse(M) and m < p and is_quicker_dense(M):
            M = M.toarray()
        stretching = row_weights(M, _SHORT_ROW)
        self._factorise(M, np.full(m, stretching.min()))
        # Stretching rows changes which solvable right-hand side is nearest to an unsolvable one. So
        # it is used only if it keeps an equation that would otherwise be left out.
        if (rank := len(self.Q)) < min(m, p) and stretching.max() > stretching.min():
            plain = self.row_weights
            self._factorise(M, stretching)
            if len(self.Q) <= rank:
                self._factorise(M, plain)

    def _factorise(self, M: Matrix, weights: Array) -> None:
        self.row_weights, M = weights, scaled_rows(M, weights)
        if M.shape[0] < M.shape[1]:
            T = _whitening(to_dense(M @ M.T))
            self.Q, self.T, self._reduction = T.T @ M, weights[:, None] * T, None
        else:
            values, vectors = _strong_directions(to_dense(M.T @ M))
            self.Q, self.T, self._reduction = vectors.T, vectors / values, scaled_rows(M, weights).T

    @property
    def leaves_no_choice(self) -> bool:
        """Whether the least-squares solution is the only one, or else is zero."""
        return len(self.Q) in (0, self.Q.shape[1])

    def reduced(self, B: Array) -> Array:
        """B, with no more rows than M has columns."""
        return B if self._reduction is None else self._reduction @ B

    def whitened(self, B: Array) -> Array:
        """C, with a row for each column of B."""
        return np.asarray(self.reduced(B).T @ self.T, np.float64)


def _whitening(gram: Array) -> Array:
    """T with T^T gram T = I. Cholesky's is several times quicker, but can't leave anything out."""
    with suppress(np.linalg.LinAlgError):
        factor, weak = np.linalg.cholesky(gram), _WEAKEST_DIRECTION * gram.trace()
        if factor.diagonal().min() ** 2 > weak:
            T = np.linalg.inv(factor).T
            if 1 / np.square(T).sum() > weak:  # the least eigenvalue is no smaller than that
                return T
    values, vectors = _strong_directions(gram)
    return vectors / np.sqrt(values)


def _strong_directions(gram: Array) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(gram)
    strong = values > _WEAKEST_DIRECTION * values.max(initial=0)
    return values[strong], vectors[:, strong]


def row_weights(M: Matrix, shortest: float) -> Array:
    """Factors that give each row of M a largest entry from `shortest` to 1."""
    if sparse.issparse(M):
        M, sizes = M.tocsr(), np.zeros(M.shape[0])
        filled = np.flatnonzero(np.diff(M.indptr))
        sizes[filled] = np.maximum.reduceat(np.abs(M.data), M.indptr[filled])
    else:
        sizes = np.abs(M).max(axis=1).astype(np.float64)
    largest, rounding = sizes.max() or 1, np.finfo(np.result_type(M.dtype, np.float32)).eps
    real = sizes > _NOISY_ROW * rounding * largest
    return 1 / np.where(real, np.minimum(largest, sizes / shortest), largest)


def scaled_rows(M: Matrix, weights: Array) -> Matrix:
    if not sparse.issparse(M):
        return np.multiply(weights[:, None], M, dtype=np.float64)
    M = M.tocsr()
    entries = np.multiply(M.data, np.repeat(weights, np.diff(M.indptr)), dtype=np.float64)
    return sparse.csr_array((entries, M.indices, M.indptr), M.shape)


def solve_whitened(
    M: Matrix,
    B: Array,
    solve: Callable[[Array, Array], Array],
    kind: type,
    deadline: Deadline,
    jobs: int = 1,
) -> Array:
    """W, from `solve(Q, C)` on chunks of C. Its samples are rows, so that retiring one is cheap."""
    deadline.check()
    space = RowSpace(M)
    C = space.whitened(B)
    if space.leaves_no_choice:
        return (C @ space.Q).T
    Q: Array = np.ascontiguousarray(space.Q, kind)
    C = C.astype(kind)
    W: Array = np.empty((len(C), M.shape[1]), kind)

    def solve_chunk(chunk: slice) -> None:
        W[chunk] = solve(Q, C[chunk])

    with one_blas_thread(jobs > 1):
        in_threads(solve_chunk, chunks(*W.shape), jobs)
    return W.T


def chunks(samples: int, columns: int) -> list[slice]:
    # Where Q itself outgrows the cache, each pass over it should serve many samples.
    return runs_of(max(32, _CHUNK_ENTRIES // columns), samples)


def solves(Q: Array, C: Array, W: Array) -> Array:
    """Which rows of the integer matrix W solve their systems."""
    passing = np.abs(W @ Q[0] - C[:, 0]) < 1e-3  # one equation rejects most, at little cost
    residual = W[passing] @ Q.T - C[passing]
    passing[passing] = np.vecdot(residual, residual) < 1e-6
    return passing
