"""Output files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from satl0.errors import InputError

FilePath = str | os.PathLike[str]

_drafts: set[Path] = set()


def require_writable(path: FilePath, *inputs: FilePath | None) -> None:
    """Fail now, rather than after the work whose result goes to `path`."""
    if os.path.isfile(path) and os.path.realpath(path) in map(
        os.path.realpath, filter(None, inputs)
    ):
        raise InputError(f"cannot write {path}: it is the input; choose another name")
    if Path(path).is_dir():
        raise InputError(f"cannot write {path}: it is a folder; name a file")
    if not _is_stream(path):
        draft = _draft_beside(path)
        try:
            draft.touch()
            draft.unlink()
        except OSError as error:
            raise _unwritable(path, error) from None


def make_folder(path: Path) -> None:
    """Create an output folder if need be, and fail now if it can't be written to."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from None
    require_writable(path / "file")


@contextmanager
def whole_file(path: FilePath) -> Iterator[BinaryIO]:
    """Write to a draft, which replaces `path` when the block ends without an error."""
    if _is_stream(path):
        with open(path, "wb") as stream:
            yield stream
        return
    draft = _draft_beside(path)
    _drafts.add(draft)
    try:
        with open(draft, "wb") as file:
            yield file
        draft.replace(os.path.realpath(path))
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        if os.path.exists(draft):
            draft.unlink()
        _drafts.discard(draft)


def discard_drafts() -> None:
    """Clean up for a process that is about to end without unwinding."""
    for draft in list(_drafts):
        draft.unlink(missing_ok=True)


def _is_stream(path: FilePath) -> bool:
    return Path(path).is_char_device() or Path(path).is_fifo()


def _draft_beside(path: FilePath) -> Path:
    return Path(os.path.realpath(path)).with_name(f".satl0-{os.urandom(6).hex()}.part")


def _unwritable(path: FilePath, error: OSError) -> InputError:
    return InputError(f"cannot write {path}: {error.strerror}; choose another place")
