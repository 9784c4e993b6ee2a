"""Coordinates in which the samples are uncorrelated."""

import numpy as np

from satl0.base.arrays import Array


def whiten(Y: Array, most: int) -> tuple[Array, Array]:
    """(colour, white) with Y = colour @ white and white @ white.T = q I, of rank `most` at most.

    q is the number of samples, the columns of Y. Only the strongest directions are kept.
    """
    live = Y.any(axis=1)
    rows, q = Y[live], Y.shape[1]
    wide = len(rows) <= q
    values, vectors = np.linalg.eigh((rows @ rows.T if wide else rows.T @ rows).astype(np.float64))
    kept = np.flatnonzero(values > 1e-6 * values.max(initial=0))[-most:]
    basis = vectors[:, kept].T
    white = np.sqrt(q) * (basis @ rows / np.sqrt(values[kept, None]) if wide else basis)
    return Y @ white.T.astype(Y.dtype) / q, white
