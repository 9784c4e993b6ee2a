"""Figures that say how well a matrix suits sparse recovery. Matrices may be dense or sparse.

A figure that would take more than about a second raises TooLarge; none is ever guessed.

RIP is the restricted isometry property. NSP is the null space property: M has it of order s if no s
entries of a kernel vector hold half its l1 norm. That is exactly when l1 minimisation recovers
every solution with s non-zeros.
"""

from collections.abc import Iterator
from itertools import combinations, product
from math import comb

import numpy as np
from numpy.random import default_rng
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import InputError
from satl0.base.seeds import Seed, as_generator
from satl0.sparse.operands import as_count, as_matrix, column_lengths, distinct_rows

_DENSE_ENTRIES = 8e6  # the most in a matrix that is made dense
_DENSE_WORK = 4e9  # the most operations in factorising one
_GRAM_PRODUCTS = 1e8  # the most multiplications for the coherence
_PEELING_ROUNDS = 50  # the most that `_peel` takes; it leaves the rest to the dense rank
_MOST_PROGRAMS = 400  # for `nsp_share_by_entries`, which solves one for each column
_TOLERANCE = 1e-9
# The null space property is strict, so a share of one half, up to rounding, breaks it.
NSP_LIMIT = 0.5 - _TOLERANCE


class TooLarge(InputError):
    """The matrix is too large for this figure."""


def rank(M: Matrix) -> int:
    """The numerical rank. Only what `_peel` leaves is made dense, one block at a time."""
    peeled, core = _peel(_columns(M))
    return peeled + sum(int(np.linalg.matrix_rank(dense(core[:, K]))) for K in blocks(core))


def kernel_dimension(M: Matrix) -> tuple[int, bool]:
    """The dimension and True; or, where M is too large for a rank, a lower bound and False."""
    try:
        return M.shape[1] - rank(M), True
    except TooLarge:
        M = sparse.csc_array(M)  # so that equal rows are summed in one order, and round alike
        rows = distinct_rows(M @ default_rng(0).standard_normal(M.shape[1]))
        return max(0, int(M.shape[1]) - len(rows)), False


def stable_rank(M: Matrix) -> float:
    """||M||_F^2 / ||M||^2, the left side of (7). Large matrices get about four digits."""
    from scipy.sparse.linalg import aslinearoperator, eigsh

    M = _columns(M)
    if not M.nnz:
        return 0.0
    M = M.T if M.shape[0] < M.shape[1] else M
    if M.shape[1] <= 200:
        largest = np.linalg.eigvalsh((M.T @ M).toarray())[-1]
    else:
        gram = aslinearoperator(M.T) @ aslinearoperator(M)
        start = default_rng(0).standard_normal(M.shape[1])
        largest = eigsh(gram, 1, v0=start, tol=1e-4, return_eigenvectors=False)[0]
    return float(M.data @ M.data / largest)


def coherence(M: Matrix) -> float:
    """The largest |cosine| between two non-zero columns."""
    U = unit_columns(M)
    products = np.square(np.bincount(U.indices), dtype=float).sum()
    if products > _GRAM_PRODUCTS:
        raise TooLarge(f"{_size(U)} has too many overlapping columns; use a part of it")
    largest = 0.0
    for K in np.array_split(np.arange(U.shape[1]), 1 + int(products // 2e6)):
        gram = sparse.coo_array(U.T @ U[:, K])
        largest = max(largest, np.abs(gram.data[gram.row != K[gram.col]]).max(initial=0))
    return min(1.0, float(largest))


def rip_lower_bound(M: Matrix, order: int, trials: int = 100, seed: Seed = 0) -> float:
    """A lower bound on the least eps with | ||Mx|| - ||x|| | <= eps ||x|| for `order`-sparse x.

    It is the worst of `trials` random supports, so it can refute an RIP but never prove one.
    """
    M, rng, worst = _columns(M), as_generator(seed), 0.0
    _require_order(M, order)
    for _ in range(as_count(trials, "trials", least=0)):
        part = M[:, rng.choice(M.shape[1], order, replace=False)]
        stretches = np.sqrt(np.abs(np.linalg.eigvalsh((part.T @ part).toarray())))
        worst = max(worst, np.abs(stretches - 1).max())
    return float(worst)


def has_nsp(M: Matrix, order: int) -> bool:
    """Whether ||v_S||_1 < ||v_(not S)||_1 for all v != 0 in the kernel and |S| <= order."""
    return nsp_share(M, order) < NSP_LIMIT


def nsp_share(M: Matrix, order: int, max_programs: int = 2000) -> float:
    """The largest share of a kernel vector's l1 norm on `order` entries; the NSP is share < 1/2.

    Exact: for every support S and signs s, maximise s . v_S over Mv = 0 and ||v||_1 <= 1.
    """
    from scipy import linalg
    from scipy.optimize import linprog

    M = _columns(M)
    _require_order(M, order)
    n, rows = M.shape[1], linalg.orth(dense(M).T).T
    if len(rows) == n:
        return 0.0
    if comb(n, order) * 2 ** (order - 1) > max_programs:
        raise TooLarge(
            f"the exact test of order {order} on {n:,} columns needs over {max_programs:,} "
            "linear programs; lower the order or use fewer columns"
        )
    constraints = np.hstack([rows, -rows]), np.zeros(len(rows))
    share = 0.0
    for S in combinations(range(n), order):
        for signs in product((1, -1), repeat=order - 1):  # v and -v have the same share
            gain = np.zeros(n)
            gain[list(S)] = (1, *signs)
            best = linprog(np.concatenate([-gain, gain]), np.ones((1, 2 * n)), [1], *constraints)
            share = max(share, -best.fun)
    return share


def nsp_share_at_least(M: Matrix, order: int) -> float:
    """The largest share among the vectors of one sparse kernel basis; 0 if there is no kernel."""
    from scipy import linalg

    M = dense(M)
    if not M.size:
        return float(M.shape[1] > 0)
    R, _ = linalg.qr(M, mode="r", pivoting=True)
    r = np.count_nonzero(np.abs(R.diagonal()) > _TOLERANCE * abs(R[0, 0]))
    basic = np.abs(linalg.solve_triangular(R[:r, :r], R[:r, r:]))
    sizes = np.sort(np.vstack([basic, np.ones(basic.shape[1])]), axis=0)
    return float((sizes[-order:].sum(axis=0) / sizes.sum(axis=0)).max(initial=0))


def nsp_share_at_most(M: Matrix, order: int) -> float:
    """The coherence bound. With unit columns it is under 1/2 when mu (2 order - 1) < 1."""
    lengths, mu = column_lengths(_columns(M)), coherence(M)
    if not lengths.all():
        return 1.0
    return min(1.0, float(order * mu / (1 + mu) * lengths.max() / lengths.min()))


def nsp_share_by_entries(M: Matrix, order: int) -> float:
    """An upper bound on `nsp_share` from one linear program for each column.

    Each finds the largest share that one entry can hold of a kernel vector's l1 norm, and `order`
    entries hold no more than the `order` largest of these together.
    """
    from scipy import linalg
    from scipy.optimize import linprog

    _require_order(M, order)
    if (n := M.shape[1]) > _MOST_PROGRAMS:
        raise TooLarge(f"{_size(M)} needs over {_MOST_PROGRAMS} linear programs; use a part of it")
    kernel = linalg.null_space(dense(M))
    shares = np.zeros(n)
    for i in np.flatnonzero(np.abs(kernel).max(axis=1, initial=0) > _TOLERANCE):
        # The dual, which has only a row for each dimension of the kernel: the largest t for which
        # some u in [-1, 1]^n agrees with t e_i on the kernel. The share is 1 / t.
        equations = np.column_stack([kernel.T, -kernel[i]])
        best = linprog(
            np.append(np.zeros(n), -1),
            A_eq=equations,
            b_eq=np.zeros(len(equations)),
            bounds=[(-1, 1)] * n + [(0, None)],
        )
        shares[i] = -1 / best.fun if best.success else 1
    return min(1.0, float(np.sort(shares)[-order:].sum()))


def unit_columns(M: Matrix) -> Sparse:
    """The non-zero columns, scaled to length 1."""
    M = _columns(M)
    M = M[:, np.diff(M.indptr) > 0]
    M.data /= np.repeat(column_lengths(M), np.diff(M.indptr))
    return M


def column_sparsity(M: Matrix) -> int:
    """The most non-zeros in a column."""
    return int(np.diff(_columns(M).indptr).max(initial=0))


def blocks(M: Matrix) -> Iterator[Array]:
    """The columns of each diagonal block that M has once its rows and columns are reordered."""
    from scipy.sparse.csgraph import connected_components

    M = _columns(M)
    if not M.nnz:
        return
    graph = sparse.block_array([[None, M.T], [M, None]])
    live = np.flatnonzero(np.diff(M.indptr))
    labels = connected_components(graph, directed=False)[1][live]
    order = np.argsort(labels, kind="stable")
    yield from np.split(live[order], np.flatnonzero(np.diff(labels[order])) + 1)


def dense(M: Matrix) -> Array:
    """The non-zero rows as an array. Raises TooLarge if that is too large to factorise."""
    M = _columns(M)
    rows, renumbered = np.unique(M.indices, return_inverse=True)
    m, n = len(rows), M.shape[1]
    if m * n > _DENSE_ENTRIES or m * n * min(m, n) > _DENSE_WORK:
        raise TooLarge(f"{_size(M)} is too large to factorise; use a part of it")
    return sparse.csc_array((M.data, renumbered, M.indptr), (m, n)).toarray()


def _peel(M: Sparse) -> tuple[int, Sparse]:
    """The rank that rows and columns with a single non-zero account for, and the rest of M.

    Such a column adds 1 to the rank, and is removed with its entry's row. The same holds for rows.
    """
    peeled = 0
    for _ in range(_PEELING_ROUNDS):
        before = peeled
        for _side in ("columns", "rows"):
            counts, keep = np.diff(M.indptr), np.ones(M.shape[0], bool)
            keep[M.indices[M.indptr[:-1][counts == 1]]] = False
            peeled += int(np.count_nonzero(~keep))
            M = sparse.csc_array(M[:, counts > 1][keep].T)
        if peeled == before:
            break
    return peeled, M


def _columns(M: Matrix) -> Sparse:
    M = sparse.csc_array(as_matrix(M, "the matrix"), dtype=np.float64, copy=True)
    M.sum_duplicates()
    M.eliminate_zeros()
    return M


def _require_order(M: Matrix, order: int) -> None:
    if not isinstance(order, int | np.integer) or not 1 <= order <= M.shape[1]:
        raise InputError(f"the order must lie in 1 to {M.shape[1]}, the number of columns")


def _size(M: Matrix) -> str:
    return f"a {M.shape[0]:,} x {M.shape[1]:,} matrix"
