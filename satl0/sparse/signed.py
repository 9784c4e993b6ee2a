"""The signed systems of section 5.2: A = [[C, D], [I, I]], x = (y, z), b = (b1, b2)."""

from scipy import sparse

from satl0.base.arrays import Matrix, Sparse


def clause_blocks(A: Matrix) -> tuple[Sparse, Sparse] | None:
    """C and D, or None if A doesn't end in the two identity blocks."""
    n, odd = divmod(A.shape[1], 2)
    if odd or n > A.shape[0]:
        return None
    A, identity = sparse.csr_array(A), sparse.eye_array(n, format="csr")
    if (A[-n:] != sparse.hstack([identity, identity], format="csr")).nnz:
        return None
    return A[:-n, :n], A[:-n, n:]


def fold(x: Matrix) -> Matrix:
    """y + z, which the identity rows measure."""
    n = x.shape[0] // 2
    return x[:n] + x[n:]


def centring(A: Matrix) -> Sparse:
    """The row operations that make the clause rows orthogonal to the identity rows.

    They keep every solution, and remove the large common part of 0/1 columns that slows
    first-order methods down.
    """
    T = sparse.eye_array(A.shape[0], format="csr")
    if blocks := clause_blocks(A):
        C, D = blocks
        m, n = C.shape
        zero = sparse.csr_array
        T = T - sparse.block_array([[zero((m, m)), (C + D) / 2], [None, zero((n, n))]])
    return T
