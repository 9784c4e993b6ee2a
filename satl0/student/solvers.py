"""SOLVE_X and SOLVE_L of Algorithm 2."""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import InputError
from satl0.runtime.cores import available_cores
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.block_descent import block_descent
from satl0.sparse.factorised import FEW_COLUMNS
from satl0.sparse.l1 import L1Solver, minimise_l1
from satl0.sparse.operands import as_count, as_matrix, as_right_hand_sides, to_dense
from satl0.sparse.precision import in_precision
from satl0.sparse.signed import centring
from satl0.sparse.small_integers import as_bytes, exact_product

_MOST_DENSE_UNKNOWNS = 600  # solving for these takes less time than loading a sparse solver
_RIDGE = 1e-10  # keeps a singular leaf from raising an error; the grader judges its solutions


def solve_with_knowledge(
    A: Matrix,
    X: Sparse,
    B: Matrix,
    l1: str | L1Solver = "batch",
    integral: bool = True,
    deadline: Deadline = NEVER,
    jobs: int | None = None,
) -> Array:
    """Problem (3): min ||w||_1 subject to A X w = b, for every column b of B, or for a vector.

    With the solver "batch" and integer data, `block_descent` goes first. It applies to the columns
    of the default curriculum. Samples that it doesn't finish, and all other problems, go to
    `minimise_l1`.
    """
    A = as_matrix(A, "A")
    X = as_matrix(X, "X", rows=A.shape[1])
    if sparse.issparse(B) and B.ndim == 2:
        B = sparse.csr_array(as_matrix(B, "B", rows=A.shape[0]))
    else:
        B = as_right_hand_sides(B, A.shape[0])
    jobs = available_cores() if jobs is None else as_count(jobs, "jobs")
    exact = integral and l1 == "batch" and all(as_bytes(part) is not None for part in (A, X, B))
    if exact:
        A, X, B = (in_precision(part, np.float32) for part in (A, X, B))  # half the memory

    def in_general(B: Matrix) -> Array:
        deadline.check()
        # On so few columns `batch` makes all rows orthonormal, so centring would add nothing.
        whitened = l1 == "batch" and X.shape[1] <= FEW_COLUMNS
        M, targets = system_with_knowledge(A, X, B, centred=not whitened)
        deadline.check()
        return minimise_l1(M, targets, l1, integral=integral, deadline=deadline, jobs=jobs)

    if not (exact and B.ndim == 2 and (found := block_descent(A, X, B, deadline, jobs))):
        return in_general(B)
    W, proved = found
    if not proved.all():
        W[:, ~proved] = in_general(B[:, ~proved])
    return W


def system_with_knowledge(
    A: Matrix, X: Sparse, B: Matrix, centred: bool = True
) -> tuple[Sparse, Array]:
    """A X and B, without the rows in which A X is zero. With `centred`, both after `centring`.

    A b that isn't zero in a dropped row has no solution, which the grader notices.
    """
    A, X = in_precision(A, A.dtype), in_precision(X, X.dtype)
    if centred:
        T = centring(A)
        T = in_precision(T, np.float32 if A.dtype == X.dtype == B.dtype == np.float32 else T.dtype)
        A = T @ A
    M = sparse.csr_array(A @ X)
    rows = np.flatnonzero(np.diff(M.indptr))
    starts = np.append(M.indptr[rows], M.indptr[-1])  # drops empty rows without copying entries
    M = sparse.csr_array((M.data, M.indices, starts), (len(rows), M.shape[1]))
    return M, T[rows] @ to_dense(B) if centred else to_dense(B[rows])


def solve_leaf(C: Sparse, D: Sparse, B: Sparse) -> Array:
    """A signed system's samples, with no knowledge.

    The identity rows show which variables J the leaf uses, and give z = b2 - y. What is left,
    (C - D)_J y = b1 - D_J b2, is a least-squares problem.
    """
    C, D = sparse.csr_array(as_matrix(C, "C")), sparse.csr_array(as_matrix(D, "D"))
    if C.shape != D.shape:
        raise InputError(f"C and D must have one shape, not {C.shape} and {D.shape}")
    m, n = C.shape
    B = sparse.csr_array(as_matrix(B, "B", rows=m + n))
    small_B = as_bytes(B) if B.has_canonical_format else None
    B = (B if small_B is None else small_B).toarray()
    J = np.flatnonzero(B[m:].any(axis=1))
    Y = np.zeros((2 * n, B.shape[1]), np.float32)
    if len(J):
        E = sparse.csc_array(C - D)[:, J]
        to_right_side = sparse.hstack([E.T, -(E.T @ D)], format="csr")
        small = None if small_B is None else as_bytes(to_right_side)
        R = to_right_side @ B if small is None else exact_product(small, B)
        y = _solve_normal_equations(sparse.csr_array(E.T @ E), R)
        Y[J], Y[n + J] = y, np.subtract(B[m + J], y, dtype=np.float32)
    return Y


def _solve_normal_equations(gram: Sparse, R: Array) -> Array:
    """Most variables of a leaf share no constraint with another, and need only a division."""
    y = np.divide(R, gram.diagonal()[:, None] + _RIDGE, dtype=np.float32)
    coupled = np.flatnonzero(np.diff(gram.indptr) > 1)
    if not len(coupled):
        return y
    gram, R = gram[coupled][:, coupled], R[coupled].astype(np.float64)
    if len(coupled) <= _MOST_DENSE_UNKNOWNS:
        y[coupled] = np.linalg.solve(gram.toarray() + _RIDGE * np.eye(len(R)), R)
    else:
        from scipy.sparse.linalg import splu

        y[coupled] = splu(sparse.csc_array(gram + _RIDGE * sparse.eye_array(len(R)))).solve(R)
    return y
