"""A student who learnt with no teacher: how it solves problems, and how it is stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from satl0.base import archive
from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import InputError, OptionError
from satl0.base.files import FilePath
from satl0.base.stored_fields import count, number, require
from satl0.factor.scale import normalise
from satl0.sparse.operands import as_dense, as_right_hand_sides
from satl0.sparse.recovery import rank, recover
from satl0.student.student import Student

_MOST_ENTRIES = 50_000_000  # of A, and of A X: the solver factorises dense copies


@dataclass(frozen=True, eq=False)
class Solutions:
    """For each right-hand side b: a column of `x`, ||A x - b|| / ||b||, and whether it is `solved`.

    Where it is not, x is NaN, and the residual is that of the last attempt.
    """

    x: Array
    residual: Array
    solved: Array


@dataclass(frozen=True, eq=False)
class FittedStudent(Student):
    """The columns X that `fit` learnt for A, from the `validated` ones of `samples` samples."""

    A: Matrix
    X: Sparse
    noise: float
    samples: int
    validated: int

    def solve(self, B: Matrix, *, noise: float = 0.0) -> Solutions:
        """Solve A x = b, with x a sparse combination of X's columns, for each column b of B.

        A vector gets a vector and two scalars. The `noise` in B counts as no less than the
        student's own, since X is only that exact.

        Where A X has full row rank, every b has an exact solution, so a small residual proves
        nothing. A non-zero b counts as `solved` only if all of these hold:

        - The noise explains the residual. Exact data count as having a noise of 0.00001.
        - The solution combines at most half as many columns as there are independent equations. An
          exact solution this sparse is the only one, if the matrix is in general position.
        - A random b would come this near to so few columns with a chance below one in a million.

        An unsolved b is outside the class, or too hard, or noisier than stated.
        """
        B = as_right_hand_sides(B, self.A.shape[0]).astype(np.float64)
        noise = max(as_noise(noise), self.noise)
        X, M = self._unit_system
        found = recover(M, B[:, None] if B.ndim == 1 else B, noise, self._rank)
        x = np.where(found.solved, X @ found.W, np.nan)
        if B.ndim == 1:
            return Solutions(x[:, 0], found.residual[0], found.solved[0])
        return Solutions(x, found.residual, found.solved)

    @cached_property
    def _unit_system(self) -> tuple[Sparse, Array]:
        return unit_system(self.A, self.X)

    @cached_property
    def _rank(self) -> int:
        return rank(as_dense(self.A, "A"))

    def describe(self) -> Iterator[str]:
        yield f"fitted student: {self.X.shape[1]:,} columns, learnt with no teacher"
        yield f"{self.validated:,} of {self.samples:,} samples validated, at noise {self.noise:g}"

    def save(self, path: FilePath) -> None:
        header = {"noise": self.noise, "samples": self.samples, "validated": self.validated}
        # Stored dense, a large A of mostly zeros would shrink so much that it looks damaged.
        archive.save(path, "fitted student", header, {"A": sparse.csc_array(self.A), "X": self.X})

    @classmethod
    def from_stored(cls, header: dict[str, Any], matrices: dict[str, Sparse]) -> "FittedStudent":
        A = archive.sparse_matrix(matrices, "A", rows=matrices["A"].shape[0]).astype(np.float64)
        X = archive.sparse_matrix(matrices, "X", rows=A.shape[1]).astype(np.float64)
        require(A.shape[0] * max(X.shape) <= _MOST_ENTRIES, "the matrices are too large")
        require((A @ X).count_nonzero(), "there is no knowledge")
        noise, samples = number(header["noise"]), count(header["samples"])
        require(noise < 1, "the noise is out of range")
        return cls(A, X, noise, samples, count(header["validated"], most=samples))


def as_noise(noise: Any) -> float:
    if not (isinstance(noise, Real) and 0 <= float(noise) < 1):
        raise OptionError(f"noise must be at least 0 and below 1 (0.01 is 1%), not {noise!r}")
    return float(noise)


def unit_system(A: Matrix, X: Sparse) -> tuple[Sparse, Array]:
    """X scaled so that the columns of A X have length 1, and that A X. Those of length 0 go."""
    if A.shape[0] * max(X.shape) > _MOST_ENTRIES:
        raise InputError(
            f"a {A.shape[0]:,} x {max(X.shape):,} system is too large: "
            f"at most {_MOST_ENTRIES:,} entries fit, zeros included"
        )
    X = normalise(X, A)
    if not X.shape[1]:
        raise InputError("nothing can be learnt: A, or A times the children's columns, is zero")
    return X, as_dense(A @ X, "A X")
