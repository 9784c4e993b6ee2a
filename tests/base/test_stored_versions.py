"""Each stored kind has a version of its own, and its reader is told the file's."""

import json

import pytest

from satl0 import InputError
from satl0.base import archive
from satl0.bench import store
from satl0.bench.record import Record
from tests.bench.fakes import record


def version_seen(path, kind):
    return archive.load(path, {kind: lambda header, matrices, version: version}, kind)


def test_a_reader_is_told_the_version_of_its_file(tmp_path, monkeypatch):
    archive.save(tmp_path / "old.npz", "student", {}, {})
    old = archive.FORMAT_VERSIONS["student"]
    monkeypatch.setitem(archive.FORMAT_VERSIONS, "student", old + 1)
    archive.save(tmp_path / "new.npz", "student", {}, {})
    assert version_seen(tmp_path / "old.npz", "student") == old
    assert version_seen(tmp_path / "new.npz", "student") == old + 1


def test_one_kind_rises_alone(tmp_path, monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setitem(archive.FORMAT_VERSIONS, "curriculum", 7)
        archive.save(tmp_path / "curriculum.npz", "curriculum", {}, {})
    monkeypatch.setitem(archive.FORMAT_VERSIONS, "student", 7)
    with pytest.raises(InputError, match="newer format version 7"):
        version_seen(tmp_path / "curriculum.npz", "curriculum")


def test_the_reader_of_records_is_told_each_version(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "RECORD_VERSION", 2)
    monkeypatch.setattr(Record, "from_stored", lambda stored, version: record(str(version), "a", 1))
    (tmp_path / store.RESULTS).write_text('{"format_version": 1}\n{"format_version": 2}\n')
    assert [run.instance for run in store.load_records(tmp_path)] == ["1", "2"]


def test_the_reader_of_settings_is_told_the_version(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "SETTINGS_VERSION", 3)
    monkeypatch.setattr(store, "description_from_stored", lambda stored, version: version)
    (tmp_path / store.SETTINGS).write_text(json.dumps({"format_version": 2}))
    assert store.load_description(tmp_path) == 2
