"""Stored students and curricula: an .npz of plain arrays, with a JSON header and no pickle.

An archive holds `format_version`, `kind` (see `stored_kinds`) and `header`, which is JSON text.
A dense matrix is stored as `NAME.dense`, and a sparse one by columns (CSC) as `NAME.data`,
`NAME.indices`, `NAME.indptr` and `NAME.shape`. Each kind has a version of its own.

A file may be damaged or come from anywhere, so nothing in it is used before it is checked. `npz`
limits what is unpacked, this module checks each matrix, and the kind's reader checks the header's
fields and that the matrices fit each other. A failed check raises ValueError, which `load` reports
as damage. A newer version is reported as newer instead.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import InputError
from satl0.base.files import FilePath, whole_file
from satl0.base.npz import UnpacksTooLarge, read_arrays
from satl0.base.opening import open_binary
from satl0.base.stored_fields import items, label, require, require_known_version
from satl0.base.strict_json import parse_json

# The version in which each kind is written.
FORMAT_VERSIONS = {"curriculum": 1, "student": 1, "family student": 1, "fitted student": 1}
_FIRST_VERSION = 1
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")
_DEEPEST_TREE = 64  # each level of a real tree doubles its nodes
_ROWS_ALWAYS_ALLOWED = 2**24  # in a sparse matrix; a large file may have one for each unpacked byte
_LARGEST_ENTRY = 1e30  # products of entries, and their squares, stay finite
_DAMAGE = (
    *(BadZipFile, EOFError, LookupError, OSError, RuntimeError),
    *(SyntaxError, TokenError, TypeError, ValueError, zlib.error, OverflowError),
)

T = TypeVar("T")


def save(path: FilePath, kind: str, header: dict[str, Any], matrices: dict[str, Matrix]) -> None:
    arrays: dict[str, Any] = {
        "format_version": FORMAT_VERSIONS[kind],
        "kind": kind,
        "header": json.dumps(header),
    }
    for name, matrix in matrices.items():
        if isinstance(matrix, np.ndarray):
            arrays[f"{name}.dense"] = matrix
        else:
            columns = matrix.tocsc()
            arrays |= {f"{name}.{part}": getattr(columns, part) for part in _SPARSE_PARTS}
    with whole_file(path) as file:
        np.savez_compressed(file, **arrays)


def load(
    path: FilePath,
    readers: Mapping[str, Callable[[dict[str, Any], dict[str, Matrix]], T]],
    wanted: str,
) -> T:
    """Build the stored object with the reader for its kind, from its header and matrices."""
    with open_binary(path) as file, _reporting_damage(path, wanted):
        stored = read_arrays(file, _size_on_disk(path))
        # A newer file is refused as newer, even if its kind is unknown or is not stored this way.
        newest = FORMAT_VERSIONS.get(str(stored.get("kind")), _FIRST_VERSION)
        require_known_version(stored["format_version"].item(), newest, path)
        kind = label(stored["kind"].item())
        if kind not in readers:
            raise InputError(f"{path} holds a {kind}; a {wanted} is needed here")
        header = parse_json(stored["header"].item())
        return readers[kind](header, _matrices(stored))


def children(entry: dict[str, Any], name: str) -> list[tuple[dict[str, Any], str]]:
    """The entries and names of a stored node's children. A name is the path from the root."""
    require(entry["name"] == name, "a node is out of place")
    require(name.count("_") <= _DEEPEST_TREE, "the tree is too deep")
    return [(child, f"{name}_{i}") for i, child in enumerate(items(entry["children"]))]


def sparse_matrix(matrices: Mapping[str, Matrix], name: str, rows: int) -> Sparse:
    matrix = matrices[name]
    require(not isinstance(matrix, np.ndarray), f"{name} is not sparse")
    require(matrix.shape[0] == rows > 0, f"{name} does not fit the other matrices")
    return matrix


def integers(array: Array) -> Array:
    require(array.ndim == 1 and array.dtype.kind in "iu", "this is no list of integers")
    require(array.min(initial=0) >= 0, "an index or a count is negative")
    return array


def _size_on_disk(path: FilePath) -> int:
    """0 for a stream, whose size is not known."""
    is_file = isinstance(path, str | bytes | os.PathLike) and os.path.isfile(path)
    return os.path.getsize(path) if is_file else 0


@contextmanager
def _reporting_damage(path: FilePath, wanted: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except UnpacksTooLarge:
        raise InputError(
            f"{path} is damaged: it would unpack to far more than a {wanted} of its size"
        ) from None
    except _DAMAGE:
        raise InputError(f"{path} is damaged, or is no satl0 {wanted}; save it again") from None


def _matrices(stored: Mapping[str, Array]) -> dict[str, Matrix]:
    # Empty rows take no space in the file, but do in every computation.
    most_rows = max(_ROWS_ALWAYS_ALLOWED, sum(array.nbytes for array in stored.values()))
    matrices = {}
    for key, array in stored.items():
        name, _, part = key.rpartition(".")
        if part == "dense":
            matrices[name] = _entries(array)
        elif part == "data":
            matrices[name] = _assemble(stored, name, most_rows)
    return matrices


def _assemble(stored: Mapping[str, Array], name: str, most_rows: int) -> Sparse:
    from scipy import sparse  # a family's student loads without it

    data = _entries(stored[f"{name}.data"])
    indices, indptr, shape = (integers(stored[f"{name}.{part}"]) for part in _SPARSE_PARTS[1:])
    rows, columns = shape.tolist()
    require(rows <= most_rows and columns == len(indptr) - 1, f"{name} has a false shape")
    # SciPy's compiled code trusts these, and its own check skips some cases.
    require((indptr[:-1] <= indptr[1:]).all() and indptr[-1] <= len(data), "columns overlap")
    require((indices[: indptr[-1]] < rows).all(), "an entry lies outside the matrix")
    matrix = sparse.csc_array((data, indices, indptr), shape=(rows, columns))
    matrix.check_format()
    return matrix


def _entries(array: Array) -> Array:
    require(array.dtype.kind in "biuf" and np.can_cast(array.dtype, float), "entries aren't real")
    extremes = float(array.min(initial=0)), float(array.max(initial=0))
    require(all(abs(entry) <= _LARGEST_ENTRY for entry in extremes), "an entry is NaN or huge")
    return array
