"""The instances that a list of files and folders names."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from satl0.base.errors import InputError
from satl0.base.files import FilePath
from satl0.formats import manifest
from satl0.formats.search import search
from satl0.formats.table import suffixes_in_words


@dataclass(frozen=True)
class Instance:
    name: str  # its path below the folder that holds all the instances
    path: Path
    family: str  # the name of its folder
    mode: str | None
    expected: str | None


def collect(
    paths: Sequence[FilePath],
    mode: str | None = None,
    on_note: Callable[[str], None] = lambda _: None,
) -> list[Instance]:
    """Folders are searched to any depth, and `on_note` hears of what the search leaves out.

    The nearest manifest above a file may give its mode, unless `mode` does, and its known status.
    """
    by_real_folder: dict[Path, Path] = {}
    for path in paths:
        for file in _files(path, on_note):
            by_real_folder.setdefault(Path(os.path.realpath(file.parent), file.name), file)
    files = list(by_real_folder.values())
    top = os.path.commonpath([file.parent for file in files])
    known = cache(manifest.entries)
    instances = []
    for real, file in by_real_folder.items():
        # A linked folder may have its manifest above the place that the link leads to.
        listed = (
            known(folder)[place]
            for place in (file, real)
            for folder in place.parents
            if place in known(folder)
        )
        entry = next(listed, manifest.Entry())
        name = file.relative_to(top).as_posix()
        instances.append(Instance(name, file, file.parent.name, mode or entry.mode, entry.expected))
    return instances


def _files(given: FilePath, on_note: Callable[[str], None]) -> list[Path]:
    path = Path(os.path.abspath(given))
    if not os.path.exists(path):
        raise InputError(f"cannot read {given}: no such file or folder; check the path")
    if not path.is_dir():
        return [path]
    files = search(path, on_note)
    if not files:
        raise InputError(f"{given} holds no {suffixes_in_words()} file; name the files themselves")
    return files
