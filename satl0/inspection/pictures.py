"""A figure's file. Its name can be judged before Matplotlib, which is slow to load, is needed."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from satl0.base.errors import InputError
from satl0.base.files import COMPRESSED_SUFFIXES, FilePath, whole_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "pdf", "svg", "eps", "jpg", "jpeg", "tif", "tiff", "webp")


def picture_format(path: FilePath) -> str:
    name = Path(path)
    if name.suffix.lower() in COMPRESSED_SUFFIXES:
        name = name.with_suffix("")
    suffix = name.suffix[1:].lower() or "png"
    if suffix not in _FORMATS:
        raise InputError(f"cannot draw a .{suffix} file; use one of {', '.join(_FORMATS)}")
    return suffix


def save(figure: "Figure", path: FilePath) -> None:
    picture = BytesIO()  # some formats seek, which a stream or a compressed file can't
    figure.savefig(picture, format=picture_format(path), dpi=130, bbox_inches="tight")
    with whole_file(path) as file:
        file.write(picture.getbuffer())
