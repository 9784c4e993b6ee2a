"""Stored students and curricula: an .npz of plain arrays, with a JSON header and no pickle."""

import json
import zlib
from collections.abc import Callable, Mapping
from tokenize import TokenError
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from satl0.arrays import Array, Matrix, Sparse
from satl0.errors import InputError
from satl0.files import FilePath, whole_file

FORMAT_VERSION = 1
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")
_DAMAGE = (
    *(BadZipFile, EOFError, LookupError, OSError, RuntimeError),
    *(SyntaxError, TokenError, TypeError, ValueError, zlib.error),
)

T = TypeVar("T")


def save(path: FilePath, kind: str, header: dict[str, Any], matrices: dict[str, Matrix]) -> None:
    arrays: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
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
    """Build the stored object with the reader for its kind, from its header and its matrices."""
    try:
        file = open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    try:
        with file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            version, kind = int(stored["format_version"]), str(stored["kind"])
            if version > FORMAT_VERSION:
                raise InputError(f"{path} has the newer format version {version}; upgrade satl0")
            if kind not in readers:
                raise InputError(f"{path} holds a {kind}; a {wanted} is needed here")
            names = [key.removesuffix(".data") for key in stored if key.endswith(".data")]
            matrices = {name: _matrix(stored, name) for name in names}
            dense = [key for key in stored if key.endswith(".dense")]
            matrices |= {key.removesuffix(".dense"): stored[key] for key in dense}
            return readers[kind](json.loads(str(stored["header"])), matrices)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{path} is damaged, or is no satl0 {wanted}; save it again") from None


def _matrix(stored: Mapping[str, Array], name: str) -> Sparse:
    from scipy import sparse  # a family's student loads without it

    data, indices, indptr, shape = (stored[f"{name}.{part}"] for part in _SPARSE_PARTS)
    matrix = sparse.csc_array((data, indices, indptr), shape=tuple(shape))
    matrix.check_format()
    if not np.isfinite(matrix.data).all():
        raise ValueError(f"{name} is not finite")
    return matrix
