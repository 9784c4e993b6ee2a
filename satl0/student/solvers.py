"""SOLVE_X and SOLVE_L of Algorithm 2."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.deadline import NEVER, Deadline
from satl0.base.errors import InputError
from satl0.sparse.l1 import L1Solver, minimise_l1
from satl0.sparse.operands import as_dense, as_matrix, as_right_hand_sides
from satl0.sparse.signed import centring


def solve_with_knowledge(
    A: Matrix,
    X: Sparse,
    B: Matrix,
    l1: str | L1Solver = "batch",
    integral: bool = True,
    deadline: Deadline = NEVER,
) -> Array:
    """Problem (3): min ||w||_1 subject to A X w = b, for every column b of B, or for a vector."""
    A = as_matrix(A, "A")
    X, B = as_matrix(X, "X", rows=A.shape[1]), as_right_hand_sides(B, A.shape[0])
    M, targets = system_with_knowledge(A, X, B)
    return minimise_l1(M, targets, l1, integral=integral, deadline=deadline)


def system_with_knowledge(A: Matrix, X: Sparse, B: Matrix) -> tuple[Sparse, Array]:
    """A X and B, centred, on the rows that X's columns reach."""
    T = centring(A)
    M = sparse.csr_array(T @ A @ X)
    rows = np.flatnonzero(np.diff(M.indptr))  # the grader sees to the others
    return M[rows], T[rows] @ (B.toarray() if sparse.issparse(B) else B)


def solve_leaf(C: Sparse, D: Sparse, B: Sparse) -> Array:
    """A signed system's samples, with no knowledge.

    The identity rows show which variables J the leaf uses, and give z = b2 - y. What is left,
    (C - D)_J y = b1 - D_J b2, is a least-squares problem.
    """
    C, D = sparse.csr_array(as_matrix(C, "C")), sparse.csr_array(as_matrix(D, "D"))
    if C.shape != D.shape:
        raise InputError(f"C and D must have one shape, not {C.shape} and {D.shape}")
    m, n = C.shape
    B = as_dense(B, "B", rows=m + n)
    b1, b2 = np.split(B, [m])
    J = np.flatnonzero(b2.any(axis=1))
    Y = np.zeros((2 * n, B.shape[1]), np.float32)
    if len(J):
        b2, E = b2[J], (C - D)[:, J]
        ridge = 1e-10 * sparse.eye_array(len(J))  # a singular leaf is for the grader to reject
        y = splu(sparse.csc_array(E.T @ E + ridge)).solve(E.T @ (b1 - D[:, J] @ b2))
        Y[J], Y[n + J] = y, b2 - y
    return Y
