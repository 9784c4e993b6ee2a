"""Unpack an .npz without believing the sizes that it claims."""

import math
from io import BytesIO
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from numpy.lib import format as npy

from satl0.base.arrays import Array
from satl0.base.stored_fields import require

# Any file may unpack to ALWAYS_UNPACKED bytes, and a large one to _MOST_GROWTH times its size. Real
# files stay far below that ratio, since their indices compress badly, while a file of nothing but
# zeros can unpack to a thousand times its size.
ALWAYS_UNPACKED = 2**28
_MOST_GROWTH = 200
_CHUNK = 2**20


class UnpacksTooLarge(ValueError):
    """The file holds far more than its size can account for."""


def read_arrays(file: IO[bytes], size_on_disk: int) -> dict[str, Array]:
    most_bytes = max(ALWAYS_UNPACKED, _MOST_GROWTH * size_on_disk)
    packed = BytesIO()  # a zip is read out of order, which is slow in a compressed stream
    while chunk := file.read(_CHUNK):
        packed.write(chunk)
        if packed.tell() > most_bytes:
            raise UnpacksTooLarge
    with ZipFile(packed) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > most_bytes:
            raise UnpacksTooLarge
        return {member.filename.removesuffix(".npy"): _read(archive, member) for member in members}


def _read(archive: ZipFile, member: ZipInfo) -> Array:
    # zipfile unpacks the other methods without a bound.
    require(member.compress_type in (ZIP_STORED, ZIP_DEFLATED), "NumPy did not pack this")
    with archive.open(member) as file:
        require(npy.read_magic(file) == (1, 0), "this is no plain array")
        shape, _, dtype = npy.read_array_header_1_0(file)
        # NumPy allocates what the header claims before it reads anything.
        claimed = math.prod(shape) * dtype.itemsize
        require(dtype.itemsize and claimed == member.file_size - file.tell(), "the size is false")
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)
