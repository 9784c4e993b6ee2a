"""The preconditioner T of Lemma A.11.

T is made from the witness's pieces S, so the witness can be rebuilt from T A and A.
"""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.base.errors import InputError
from satl0.sparse.operands import as_matrix


def preconditioner(A: Matrix, S: Matrix) -> Array:
    """A dense T for which T A S has orthonormal columns, and whose condition is that of A S."""
    A = as_matrix(A, "A")
    S = as_matrix(S, "S", rows=A.shape[1])
    U, values, _ = np.linalg.svd(sparse.csr_array(A @ S).toarray())
    if not 0 < S.shape[1] <= len(values) or values[-1] <= 1e-10 * values[0]:
        raise InputError("A S must have full column rank: split the solution into fewer pieces")
    # Outside the range of A S, the lemma allows any factor between the extreme singular values.
    # This takes their mean.
    return U.T / np.pad(values, (0, len(U) - len(values)), mode="mean")[:, None]
