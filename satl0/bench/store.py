"""A folder of results: settings.json, and results.jsonl, which grows by a line a run."""

import json
import os
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil

from satl0 import __version__
from satl0.bench.job import Job
from satl0.bench.record import FORMAT_VERSION, Outcome, Record
from satl0.bench.suite import sha256
from satl0.errors import InputError
from satl0.files import make_folder, whole_file

RESULTS, SETTINGS = "results.jsonl", "settings.json"


@contextmanager
def open_store(folder: Path, jobs: Sequence[Job]) -> Iterator[Callable[[Record], None]]:
    """Claim the folder for these jobs, and give the function that appends a result."""
    import fcntl

    make_folder(folder)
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
            stored = {"format_version": FORMAT_VERSION, "settings": _settings(jobs), **_machine()}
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
    lines = enumerate(path.read_bytes().split(b"\n")[:-1], 1)
    return [_parse(line, f"{path}, line {number}") for number, line in lines if line.strip()]


def _parse(line: bytes, place: str) -> Record:
    try:
        fields = json.loads(line)
        if fields["format_version"] <= FORMAT_VERSION:
            exact = {"status": Outcome(fields["status"]), "checked_by": tuple(fields["checked_by"])}
            return Record(**fields | exact)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{place}: damaged; delete the line, and bench repeats its run") from None
    raise InputError(f"{place}: written in a newer format; upgrade satl0")


def load_description(folder: Path) -> dict[str, Any]:
    """The content of settings.json, or nothing: a report can do without."""
    if not (folder / SETTINGS).is_file():
        return {}
    try:
        return dict(json.loads((folder / SETTINGS).read_bytes()))
    except (ValueError, TypeError):
        raise InputError(f"{folder / SETTINGS} is damaged; restore it or remove it") from None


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
        "versions": {"satl0": __version__, "python-sat": version("python-sat")},
    }


def _machine() -> dict[str, Any]:
    return {
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": {
            "system": platform.platform(),
            "cores": os.cpu_count(),
            "memory_megabytes": psutil.virtual_memory().total >> 20,
            "python": platform.python_version(),
            **{name: version(name) for name in ("numpy", "scipy")},
        },
    }
