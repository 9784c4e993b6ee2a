"""A folder of results: settings.json, and results.jsonl, which grows by a line a run.

`record` has the fields of a line, and `description` those of the settings. Each has its own
`format_version`, and a newer one is refused as newer. `migration` brings older ones up to date.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from satl0.base.errors import InputError, OutputError
from satl0.base.files import make_folder, whole_file
from satl0.base.stored_fields import require_known_version
from satl0.base.strict_json import parse_json
from satl0.bench.description import SETTINGS_VERSION, checked_description
from satl0.bench.migration import migrate
from satl0.bench.record import RECORD_VERSION, Outcome, Record

RESULTS, SETTINGS = "results.jsonl", "settings.json"
_DAMAGE = (KeyError, OverflowError, TypeError, ValueError)


class Store:
    """A folder that no other run writes to. Each change leaves it whole, wherever it stops."""

    def __init__(self, folder: Path, open_files: ExitStack) -> None:
        self.folder = folder
        self._open_files = open_files
        self._file = self._lock()

    def append(self, record: Record) -> None:
        unwritten = _line(record)
        with self._writing():
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]

    def rewrite(self, records: Iterable[Record]) -> None:
        with whole_file(self.folder / RESULTS) as file:
            file.writelines(map(_line, records))
        self._file = self._lock()  # the name has passed to a new file

    def describe(self, description: dict[str, Any]) -> None:
        with whole_file(self.folder / SETTINGS) as file:
            file.write(json.dumps(description, indent=1).encode())

    def _lock(self) -> BinaryIO:
        import fcntl

        with self._writing():
            file = self._open_files.enter_context((self.folder / RESULTS).open("a+b", buffering=0))
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    f"another run is writing to {self.folder}; wait, or change --out"
                ) from None
            file.seek(0)
            file.truncate(file.read().rfind(b"\n") + 1)  # a killed run may have left half a line
        return file

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(
                f"cannot write {self.folder / RESULTS}: {error.strerror}; "
                "the runs in it are kept, and the same command resumes"
            ) from error


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    make_folder(folder)
    load_description(folder)  # a newer or damaged one is refused, not replaced
    with ExitStack() as open_files:
        yield Store(folder, open_files)


def _line(record: Record) -> bytes:
    return json.dumps(asdict(record)).encode() + b"\n"


def load_records(folder: Path) -> list[Record]:
    return load(folder)[0]


def load(folder: Path) -> tuple[list[Record], dict[str, Any]]:
    """Each run once, and the description. Runs that can't be scored together are refused."""
    path = folder / RESULTS
    if not path.is_file():
        raise InputError(f"{folder} holds no {RESULTS}; name the --out folder of a bench run")
    lines = enumerate(_read(path).split(b"\n")[:-1], 1)
    records = [_parse(line, f"{path}, line {at}") for at, line in lines if line.strip()]
    _require_comparable(records, path)
    description = load_description(folder)
    return migrate(once_each(records), description), description


def require_finished_runs(records: Sequence[Record], folder: Path) -> None:
    if not records:
        raise InputError(f"{folder} holds no finished run yet; run satl0 bench first")


def once_each(records: Iterable[Record]) -> list[Record]:
    """The first record of a run counts, unless that would hide a wrong answer."""
    kept: dict[tuple[str, str, int], Record] = {}
    for record in records:
        first = kept.setdefault(record.key, record)
        if record.status == Outcome.WRONG and first.status != Outcome.WRONG:
            kept[record.key] = record
    return list(kept.values())


def _require_comparable(records: Sequence[Record], path: Path) -> None:
    if len(limits := sorted({record.time_limit for record in records})) > 1:
        raise InputError(
            f"{path} mixes the time limits {limits[0]:g} and {limits[-1]:g} s; "
            "keep each limit's lines in a folder of their own"
        )
    digests: dict[str, str] = {}
    for record in records:
        if record.sha256 and digests.setdefault(record.instance, record.sha256) != record.sha256:
            raise InputError(
                f"{path} has two different files under the name {record.instance}; "
                "keep each one's lines in a folder of their own"
            )


def _parse(line: bytes, place: str) -> Record:
    try:
        stored = parse_json(line)
        require_known_version(stored["format_version"], RECORD_VERSION, place)
        return Record.from_stored(stored)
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
        description = parse_json(_read(path))
        require_known_version(description["format_version"], SETTINGS_VERSION, path)
        return checked_description(description)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{path} is damaged; restore it or remove it") from None


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
