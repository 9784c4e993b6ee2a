"""The instances that a list of files and folders names."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from satl0.errors import InputError
from satl0.files import FilePath
from satl0.formula import manifest

_INSTANCE_NAME = re.compile(r"[^.].*\.(cnf|dimacs|1in3)(\.(gz|xz|bz2|zst))?", re.I | re.S)


@dataclass(frozen=True)
class Instance:
    name: str  # its path below the folder that holds all the instances
    path: Path
    family: str  # the name of its folder
    mode: str | None
    expected: str | None


def collect(paths: Sequence[FilePath], mode: str | None = None) -> list[Instance]:
    """Folders are searched to any depth. The nearest manifest above a file may give its mode,
    unless `mode` does, and its known status."""
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    top = os.path.commonpath([file.parent for file in files])
    known = cache(manifest.entries)
    instances = []
    for file in files:
        listed = (known(folder)[file] for folder in file.parents if file in known(folder))
        entry = next(listed, manifest.Entry())
        name = file.relative_to(top).as_posix()
        instances.append(Instance(name, file, file.parent.name, mode or entry.mode, entry.expected))
    return instances


def _files(given: FilePath) -> list[Path]:
    path = Path(os.path.abspath(given))
    if not path.exists():
        raise InputError(f"cannot read {given}: no such file or folder; check the path")
    if not path.is_dir():
        return [path]
    files = sorted(
        f for f in path.rglob("*") if _INSTANCE_NAME.fullmatch(f.name) and not f.is_dir()
    )
    if not files:
        raise InputError(f"{given} holds no .cnf, .dimacs or .1in3 file; name the files themselves")
    return files
