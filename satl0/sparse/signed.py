"""The signed systems of section 5.2: A = [[C, D], [I, I]], x = (y, z), b = (b1, b2)."""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Matrix, Sparse


def clause_blocks(A: Matrix) -> tuple[Sparse, Sparse] | None:
    """C and D, or None if A doesn't end in the two identity blocks."""
    n, odd = divmod(A.shape[1], 2)
    if odd or n > A.shape[0]:
        return None
    A = sparse.csr_array(A)
    if not _ends_in_identities(A, n):
        return None
    return A[:-n, :n], A[:-n, n:]


def _ends_in_identities(A: Sparse, n: int) -> bool:
    starts = A.indptr[-n - 1 :]
    if (np.diff(starts) == 2).all() and (A.data[starts[0] :] == 1).all():
        y, z = A.indices[starts[0] :].reshape(-1, 2).T
        if np.array_equal(y, np.arange(n)) and np.array_equal(z, y + n):
            return True
    # The same rows may be stored in another way: out of order, or with zeros.
    identity = sparse.eye_array(n, format="csr")
    return not (A[-n:] != sparse.hstack([identity, identity], format="csr")).nnz


def fold(x: Matrix) -> Matrix:
    """y + z, which the identity rows measure."""
    n = x.shape[0] // 2
    return x[:n] + x[n:]


def centring(A: Matrix) -> Sparse:
    """The row operations that make the clause rows orthogonal to the identity rows.

    They keep every solution. Columns of zeros and ones all point much the same way, which slows
    first-order methods down, and these operations remove that common part. If A is no signed
    system, the result is the identity.
    """
    T = sparse.eye_array(A.shape[0], format="csr")
    if blocks := clause_blocks(A):
        C, D = blocks
        m, n = C.shape
        half = (C + D) / 2
        starts = np.pad(half.indptr, (0, n), mode="edge")
        T = T - sparse.csr_array((half.data, m + half.indices, starts), T.shape)  # the top right
    return T
