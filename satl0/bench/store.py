"""A folder of results: settings.json, and results.jsonl, which grows by a line a run."""

import json
import math
import os
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

from satl0 import __version__
from satl0.base.errors import InputError
from satl0.base.files import make_folder, whole_file
from satl0.base.stored_fields import (
    count,
    flag,
    items,
    limit,
    mapping,
    number,
    require_known_version,
    text,
    texts,
)
from satl0.base.strict_json import parse_json
from satl0.bench.job import Job
from satl0.bench.record import RECORD_VERSION, Record
from satl0.bench.suite import sha256

RESULTS, SETTINGS = "results.jsonl", "settings.json"
SETTINGS_VERSION = 1
_DAMAGE = (KeyError, OverflowError, TypeError, ValueError)


@contextmanager
def open_store(folder: Path, jobs: Sequence[Job]) -> Iterator[Callable[[Record], None]]:
    """Claim the folder for these jobs, and give the function that appends a result."""
    import fcntl

    make_folder(folder)
    load_description(folder)  # a newer or damaged one is refused, not replaced
    with open(folder / RESULTS, "a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is writing to {folder}; wait, or change --out") from None
        file.seek(0)
        whole_lines = file.read().rfind(b"\n") + 1
        if whole_lines:
            _require_same(folder, _settings(jobs))
        else:
            stored = {"format_version": SETTINGS_VERSION, "settings": _settings(jobs), **_machine()}
            with whole_file(folder / SETTINGS) as settings:
                settings.write(json.dumps(stored, indent=1).encode())
        file.truncate(whole_lines)  # a killed run may have left half a line

        def append(record: Record) -> None:
            file.write(json.dumps(asdict(record)).encode() + b"\n")
            file.flush()

        yield append


def load_records(folder: Path) -> list[Record]:
    path = folder / RESULTS
    if not path.is_file():
        raise InputError(f"{folder} holds no {RESULTS}; name the --out folder of a bench run")
    lines = enumerate(_read(path).split(b"\n")[:-1], 1)
    return [_parse(line, f"{path}, line {at}") for at, line in lines if line.strip()]


def _parse(line: bytes, place: str) -> Record:
    try:
        stored = mapping(parse_json(line))
        version = require_known_version(stored["format_version"], RECORD_VERSION, place)
        return Record.from_stored(stored, version)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{place}: damaged; delete the line, and bench repeats its run") from None


def load_description(folder: Path) -> dict[str, Any]:
    """The content of settings.json, or nothing: a report can do without."""
    path = folder / SETTINGS
    if not path.is_file():
        return {}
    try:
        description = mapping(parse_json(_read(path)))
        version = require_known_version(description["format_version"], SETTINGS_VERSION, path)
        return _description_from_stored(description, version)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{path} is damaged; restore it or remove it") from None


def _description_from_stored(description: dict[str, Any], version: int) -> dict[str, Any]:
    text(description.get("started", ""))
    for fact in mapping(description.get("machine", {})).values():
        _check_fact(fact)
    for name, value in mapping(description["settings"]).items():
        _SETTING_CHECKS.get(name, _check_fact)(value)
    return description


def _check_fact(value: Any) -> None:
    """A report shows it as a line: a list of words, or one plain value."""
    if isinstance(value, list):
        texts(value)
    elif not isinstance(value, str | bool | None):
        number(value)


_SETTING_CHECKS: dict[str, Callable[[Any], object]] = {
    "time": limit,
    "memory": limit,
    "seed": lambda seed: count(seed, most=math.inf),
    "repeat": lambda repeat: count(repeat, least=1),
    "strict": flag,
    "relaxed": flag,
    "students": lambda digests: [digest is None or text(digest) for digest in items(digests)],
    "solvers": lambda solvers: [texts(words) for words in mapping(solvers).values()],
    "instances": lambda instances: [items(facts) for facts in mapping(instances).values()],
    "versions": lambda versions: [text(name) for name in mapping(versions).values()],
}


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _require_same(folder: Path, settings: dict[str, Any]) -> None:
    stored = load_description(folder).get("settings", {})
    if changed := [name for name, value in settings.items() if stored.get(name) != value]:
        raise InputError(
            f"{folder} holds results under other settings ({', '.join(changed)}); "
            "choose another --out"
        )


def _settings(jobs: Sequence[Job]) -> dict[str, Any]:
    """All that could change a result. A resumed run must agree on each."""
    return asdict(jobs[0].settings) | {
        "students": [sha256(path) for path in jobs[0].settings.students],
        "solvers": {job.solver.name: list(job.solver.words) for job in jobs},
        "instances": {
            job.instance.name: [job.sha256, job.instance.mode, job.instance.expected]
            for job in jobs
        },
        "versions": {"satl0": __version__, "python-sat": metadata.version("python-sat")},
    }


def _machine() -> dict[str, Any]:
    return {
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": {
            "system": platform.platform(),
            "cores": os.cpu_count(),
            "memory_megabytes": psutil.virtual_memory().total >> 20,
            "python": platform.python_version(),
            **{name: metadata.version(name) for name in ("numpy", "scipy")},
        },
    }
