"""A run's temporary folder, which goes even when the process ends without unwinding."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_REMOVAL_ATTEMPTS = 5  # a solver that still runs may add a file while the folder is emptied

_folders: set[Path] = set()
_changing = threading.Lock()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    import tempfile  # every command loads this module, and few need a folder

    with _changing:
        temporary = tempfile.TemporaryDirectory(prefix="satl0-")
        _folders.add(folder := Path(temporary.name))
    try:
        yield folder
    finally:
        with _changing:
            _folders.discard(folder)
            temporary.cleanup()


def discard_scratch_folders() -> None:
    """Clean up for a process that is about to end without unwinding."""
    # The lock is never released, so that no run starts, and no run that loses its files here gets
    # as far as being recorded as a crash.
    _changing.acquire()
    for folder in _folders:
        import shutil

        for _ in range(_REMOVAL_ATTEMPTS):
            shutil.rmtree(folder, ignore_errors=True)
