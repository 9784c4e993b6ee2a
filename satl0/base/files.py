"""Output files that appear whole or not at all, and streams that are written where they stand.

A file is written to a hidden draft in the same folder, which is then renamed, so a failed or killed
run never leaves half a file. Commands call `require_writable` before their work, so that a bad path
costs no time. What happens depends on the path:

- An existing file is replaced. It keeps its mode, and its owner and group where that is allowed.
  A symbolic link stays, and the file that it leads to is replaced.
- A folder and a read-only file are refused. So is an input of the command, under any name.
- A name that ends in one of COMPRESSED_SUFFIXES is compressed in that format.
- /dev/stdout, /dev/stderr, /dev/fd/N or a link to one is written through the open descriptor, so
  that `>> log` appends. So is a file to which standard output or standard error already goes.
- A pipe or a device is written to directly.
- `-` is standard output in `file_or_stdout`, and is refused everywhere else.
"""

import errno
import io
import os
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, cast

from satl0.base.errors import OutputError

FilePath = str | os.PathLike[str]

COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2", ".zst", ".lzma")
_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd", "/proc/thread-self/fd")
_STDIN, _STDOUT, _STDERR = range(3)

_drafts: set[Path] = set()
_drafting = threading.Lock()


def require_writable(path: FilePath, *inputs: FilePath | None) -> None:
    """Fail now, rather than after the work whose result goes to `path`."""
    sources = [_STDIN if name == "-" else name for name in inputs if name]
    if any(_same_regular_file(path, source) for source in sources):
        raise OutputError(f"cannot write {path}: it is the input; choose another name")
    with _blaming(path):
        existing = _existing(path)
        if (descriptor := _descriptor(path)) is not None:
            os.write(descriptor, b"")  # fails if it is open for reading only
        elif not _is_stream(existing):
            with _draft_beside(path, existing):
                pass


def make_folder(path: Path) -> None:
    """Create an output folder if need be, and fail now if it can't be written to."""
    with _blaming(path):
        path.mkdir(parents=True, exist_ok=True)
        with _draft_beside(path / "file", None):
            pass


@contextmanager
def whole_file(path: FilePath) -> Iterator[BinaryIO]:
    """Write to a draft, which replaces `path` when the block ends without an error.

    A device, a pipe or an open descriptor, such as /dev/stdout, is written directly. The bytes are
    compressed if the name says so. Don't count on seeking. A failure raises OutputError.
    """
    with _blaming(path), _destination(path) as file, _compressing(file, path) as target:
        yield target


def file_or_stdout(out: str) -> AbstractContextManager[BinaryIO]:
    """For the commands in which `-` means standard output."""
    return _forward_only(sys.stdout.buffer) if out == "-" else whole_file(out)


def discard_drafts() -> None:
    """Clean up for a process that is about to end without unwinding."""
    _drafting.acquire()  # never released, so that no other thread starts a new draft
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _blaming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise OutputError(f"cannot write {path}: {cause}; choose another place") from error


@contextmanager
def _destination(path: FilePath) -> Iterator[BinaryIO]:
    existing, descriptor = _existing(path), _descriptor(path)
    if descriptor is None and not _is_stream(existing):
        with _draft_beside(path, existing) as (draft, file):
            yield file
            file.close()  # a full disk may show only here
            draft.replace(os.path.realpath(path))
        return
    printed = {_STDOUT: sys.stdout, _STDERR: sys.stderr}.get(descriptor or 0)
    if printed:
        printed.flush()  # what was printed earlier comes first
    # Opening a descriptor by its name would truncate its file, and lose the offset in it.
    target = path if descriptor is None else os.dup(descriptor)
    with open(target, "wb") as stream, _forward_only(stream) as forward:
        yield forward


def _existing(path: FilePath) -> os.stat_result | None:
    """What is at `path`, if anything. Refuses a name that must not be written."""
    if os.fspath(path) == "-":
        raise OutputError("cannot write -: name a file, or /dev/stdout for standard output")
    if os.path.isdir(path) or not os.path.basename(path):
        raise OutputError(f"cannot write {path}: it is a folder; name a file")
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _is_stream(existing: os.stat_result | None) -> bool:
    return existing is not None and not stat.S_ISREG(existing.st_mode)


def _descriptor(path: FilePath) -> int | None:
    """The descriptor of this process that `path` stands for, through any symbolic links."""
    folders, link = set(map(os.path.realpath, _DESCRIPTOR_FOLDERS)), Path(path)
    while os.path.realpath(link.parent) not in folders:
        if not link.is_symlink():
            # As in `--proof log >> log`, where replacing the file would lose all that is printed.
            return next((n for n in (_STDOUT, _STDERR) if _same_regular_file(path, n)), None)
        link = link.parent / link.readlink()
    if not link.exists():
        raise OSError(errno.EBADF, "no such descriptor is open")
    return int(link.name)


def _same_regular_file(path: FilePath, other: FilePath | int) -> bool:
    try:
        return os.path.isfile(path) and os.path.samestat(os.stat(path), os.stat(other))
    except OSError:
        return False


@contextmanager
def _draft_beside(
    path: FilePath, existing: os.stat_result | None
) -> Iterator[tuple[Path, BinaryIO]]:
    """A new file with the permissions of `existing`. It is deleted unless the block renames it."""
    # The mode's bits are tested too, since `os.access` lets the superuser write anything.
    if existing and not (existing.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise OutputError(f"cannot write {path}: it is read-only; choose another name")
    draft = Path(os.path.realpath(path)).with_name(f".satl0-{os.urandom(6).hex()}.part")
    mode = existing.st_mode & stat.S_IRWXU if existing else 0o666
    try:
        with _drafting:
            _drafts.add(draft)
            file = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
        with file:
            if existing and os.name == "posix":
                _copy_permissions(existing, file.fileno())
            yield draft, file
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)


def _copy_permissions(existing: os.stat_result, descriptor: int) -> None:
    with suppress(OSError):  # not every user may give a file away
        os.fchown(descriptor, -1, existing.st_gid)
        os.fchown(descriptor, existing.st_uid, -1)
    with suppress(OSError):  # not every file system has modes
        os.fchmod(descriptor, stat.S_IMODE(existing.st_mode))


@contextmanager
def _compressing(file: BinaryIO, path: FilePath) -> Iterator[BinaryIO]:
    suffix = Path(path).suffix.lower()
    if suffix not in COMPRESSED_SUFFIXES:
        yield file
        return
    import lzma

    from xopen import xopen

    with (
        lzma.open(file, "wb", format=lzma.FORMAT_ALONE)  # which xopen doesn't write
        if suffix == ".lzma"
        else xopen(file, "wb", threads=0, format=suffix[1:]) as packed,
        _forward_only(cast(BinaryIO, packed)) as forward,
    ):
        yield forward


def _forward_only(target: BinaryIO) -> BinaryIO:
    """Hide `seek`: a zip writer would go back to mend its headers, which appending can't do."""
    return io.BufferedWriter(_Relay(target))


class _Relay(io.RawIOBase):
    def __init__(self, target: BinaryIO) -> None:
        self._target = target

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return self._target.write(data)
