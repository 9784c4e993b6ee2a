"""The instances that a list of files and folders names."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from satl0.base.errors import InputError
from satl0.base.files import FilePath
from satl0.formats import manifest
from satl0.formats.folders import search
from satl0.formats.table import suffixes_in_words


@dataclass(frozen=True)
class Instance:
    name: str  # its path below the folder that holds all the instances
    path: Path
    family: str  # the name of its folder, and of those above it if another folder has that name
    mode: str | None
    expected: str | None
    columns: dict[str, float] = field(default_factory=dict, hash=False)  # the manifest's numbers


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
    family_of = family_names(file.parent for file in files)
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
        family = family_of[file.parent]
        instances.append(
            Instance(name, file, family, mode or entry.mode, entry.expected, entry.columns)
        )
    return instances


def family_names(folders: Iterable[Path]) -> dict[Path, str]:
    """For each folder, the shortest end of its path that none of the others shares."""
    distinct = set(folders)
    ends = {
        folder: [folder.parts[-length:] for length in range(1, len(folder.parts) + 1)]
        for folder in distinct
    }
    uses = Counter(end for of_folder in ends.values() for end in of_folder)
    return {
        folder: Path(
            *next((end for end in ends[folder] if uses[end] == 1), folder.parts)
        ).as_posix()
        for folder in distinct
    }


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
