"""Turn what a caller or a plug-in hands over into matrices and sizes, or say what is wrong."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import InputError, OptionError
from satl0.runtime.deadline import NEVER, Deadline

_DENSE_SHARE = 1 / 25  # with more non-zeros than this, a dense product is the quicker


def as_matrix(value: Any, name: str, rows: int | None = None, finite: bool = True) -> Matrix:
    """Real numbers in two dimensions. What is sparse stays so."""
    matrix = _real_numbers(value, name, finite)
    if matrix.ndim != 2 or rows not in (None, matrix.shape[0]):
        wanted = "a matrix" if rows is None else f"a matrix of {rows} rows"
        raise InputError(f"{name} must be {wanted}, but has the shape {matrix.shape}")
    return matrix


def as_dense(value: Any, name: str, rows: int | None = None, finite: bool = True) -> Array:
    return to_dense(as_matrix(value, name, rows, finite))


def as_vector(value: Any, name: str, length: int) -> Array:
    vector = to_dense(_real_numbers(value, name))
    if vector.shape != (length,):
        raise InputError(
            f"{name} must fit A: a vector of {length} entries, not of the shape {vector.shape}"
        )
    return vector


def as_right_hand_sides(B: Any, rows: int) -> Array:
    """A dense vector, or a dense matrix with a right-hand side in each column."""
    B = to_dense(_real_numbers(B, "B"))
    if B.ndim not in (1, 2) or len(B) != rows:
        raise InputError(f"B must have {rows} rows, as the matrix does, not the shape {B.shape}")
    return np.asarray(B)


def as_count(value: Any, name: str, least: int = 1) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise OptionError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def as_span(value: Any, name: str) -> tuple[int, int]:
    """A least and a greatest count."""
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != 2:
        raise OptionError(f"{name} must be a pair (least, most), not {value!r}")
    least = as_count(value[0], f"the least {name}", least=0)
    return least, as_count(value[1], f"the most {name}", least=max(1, least))


def require_type(value: Any, name: str, kind: type, hint: str = "") -> None:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be a {kind.__name__}, not a {type(value).__name__}{hint}")


def column_lengths(M: Sparse) -> Array:
    return np.sqrt(M.multiply(M).sum(axis=0))


def distinct_rows(fingerprints: Array) -> Array:
    """The first of each set of equal rows of a matrix, in order and without the zero rows.

    The `fingerprints` are the matrix times a random vector, so only equal rows share one.
    """
    values, first = np.unique(fingerprints, return_index=True)
    return np.sort(first[values != 0])


def is_quicker_dense(M: Sparse) -> bool:
    """Whether M has so many non-zeros that a dense product beats a sparse one."""
    return bool(M.nnz > _DENSE_SHARE * M.shape[0] * M.shape[1])


def plug_in_name(function: Callable[..., Any]) -> str:
    """A `functools.partial` goes by its function, and a callable object by its class."""
    function = getattr(function, "func", function)
    return str(getattr(function, "__name__", type(function).__name__))


def solve_columns(solve: Callable[[Matrix, Array], Array], M: Any, B: Any) -> Array:
    """`solve(M, B)` on checked operands, B as columns. A vector B gets a vector back."""
    M = as_matrix(M, "the matrix")
    B = as_right_hand_sides(B, M.shape[0])
    columns = B[:, None] if B.ndim == 1 else B
    if 0 in (*M.shape, columns.shape[1]):
        W = np.zeros((M.shape[1], columns.shape[1]))
    else:
        W = solve(M, columns)
    return W[:, 0] if B.ndim == 1 else W


class CheckedSolver(Protocol):
    def __call__(
        self, M: Matrix, B: Array, integral: bool = False, deadline: Deadline = NEVER
    ) -> Array: ...


def with_checked_operands(
    solver: Callable[[Matrix, Array, bool, Deadline], Array],
) -> CheckedSolver:
    """Let an l1 solver that is called directly take the same operands as `minimise_l1`."""

    @wraps(solver)
    def checked(M: Matrix, B: Array, integral: bool = False, deadline: Deadline = NEVER) -> Array:
        return solve_columns(lambda M, B: solver(M, B, integral, deadline), M, B)

    return checked


def _real_numbers(value: Any, name: str, finite: bool = True) -> Matrix:
    if sparse.issparse(value):
        array = value if value.format in ("csr", "csc") else value.tocsr()
    else:
        try:
            array = np.asarray(value)
        except ValueError:
            raise InputError(f"{name} has rows of different lengths") from None
    if array.dtype.kind not in "biuf":
        found = f"{array.dtype.name} entries" if array.ndim else type(value).__name__
        raise InputError(f"{name} must be an array of real numbers, not {found}")
    if finite and not np.isfinite(array.data if sparse.issparse(array) else array).all():
        raise InputError(f"{name} holds NaN or infinity")
    # Booleans and unsigned integers can't be subtracted.
    return array.astype(np.float64) if array.dtype.kind in "bu" else array


def to_dense(array: Matrix) -> Array:
    return np.asarray(array.toarray() if sparse.issparse(array) else array)
