"""Matrices in no more bits than they need."""

from numpy.typing import DTypeLike
from scipy import sparse

from satl0.base.arrays import Matrix, index_type


def in_precision(M: Matrix, kind: DTypeLike) -> Matrix:
    """As `astype`, which on a sparse matrix would also copy and sort the indices.

    Indices take 32 bits where they fit: one factor with wide ones would widen every product.
    """
    if not sparse.issparse(M):
        return M.astype(kind, copy=False)
    M = M if M.format in ("csr", "csc") else M.tocsr()
    index = index_type(max(M.nnz, *M.shape))
    places = (part.astype(index, copy=False) for part in (M.indices, M.indptr))
    return type(M)((M.data.astype(kind, copy=False), *places), M.shape)
