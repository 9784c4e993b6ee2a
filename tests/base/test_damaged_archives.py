"""Stored students and curricula that were altered are refused when they are loaded."""

import gzip
import io
import json
import zipfile

import numpy as np
import pytest

from satl0 import Curriculum, InputError, Student
from tests.helpers import ROOT, TOO_DEEP_JSON, run_cli

STORED = ROOT / "tests" / "stored" / "1"


def load(name, path):
    return (Curriculum if name == "curriculum" else Student).load(path)


def arrays_of(name):
    with np.load(STORED / f"{name}.npz") as stored:
        return dict(stored)


def first_is(value):
    return lambda array: np.array([value, *array[1:]])


@pytest.mark.parametrize(
    ("name", "key", "change"),
    [
        ("student", "format_version", lambda _: -1),
        ("student", "format_version", lambda _: 0.5),
        ("student", "header", lambda _: TOO_DEEP_JSON),
        ("student", "X.shape", first_is(10**12)),
        ("student", "X_0.shape", lambda shape: shape + np.array([2, 0])),
        ("student", "X.data", lambda data: data.astype(complex)),
        ("student", "X.data", first_is(1e300)),
        ("student", "X.data", first_is(np.nan)),
        ("student", "X.indices", lambda indices: indices + 0.5),
        ("student", "X.indices", first_is(10**6)),
        ("student", "X.indptr", lambda indptr: np.array([*indptr[:-1], 0])),
        ("curriculum", "A.shape", first_is(10**12)),
        ("curriculum", "Z.shape", lambda shape: shape + np.array([1, 0])),
        ("curriculum", "S.shape", lambda shape: shape + np.array([1, 0])),
        ("family", "counts.dense", first_is(-1)),
        ("family", "counts.dense", first_is(0)),
        ("family", "counts.dense", first_is(10**12)),
        ("family", "counts.dense", first_is(np.nan)),
        ("family", "block_of_variable.dense", lambda blocks: np.append(blocks, 10**12)),
        ("family", "starts.dense", lambda starts: np.append(starts, 10**12)),
        ("family", "rows.dense", first_is(-1)),
        ("family", "models.dense", lambda models: models[:, :1]),
        ("family", "models.dense", lambda models: models[1:]),
    ],
)
def test_an_altered_array_is_damage(tmp_path, name, key, change):
    arrays = arrays_of(name)
    np.savez(tmp_path / "same.npz", **arrays)
    assert load(name, tmp_path / "same.npz")
    np.savez(tmp_path / "altered.npz", **arrays | {key: change(arrays[key])})
    with pytest.raises(InputError, match="is damaged"):
        load(name, tmp_path / "altered.npz")


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("student", "root samples", -5),
        ("student", "root samples", "many"),
        ("student", "root validated", 10**12),
        ("student", "root name", "_0"),
        ("student", "witness_from", "walk\ns UNSATISFIABLE"),
        ("curriculum", "root blocks", -1),
        ("curriculum", "kind", [1]),
        ("family", "seconds", float("nan")),
        ("family", "fit solved", -1),
        ("family", "fit bits_saved", "most"),
        ("family", "digests", [[]]),
    ],
)
def test_an_altered_header_is_damage(tmp_path, name, place, value):
    arrays = arrays_of(name)
    header = json.loads(str(arrays["header"]))
    *parent, key = place.split()
    (header[parent[0]] if parent else header)[key] = value
    np.savez(tmp_path / "altered.npz", **arrays | {"header": json.dumps(header)})
    with pytest.raises(InputError, match="is damaged"):
        load(name, tmp_path / "altered.npz")


def student_with_data(path, entries, megabytes):
    """The root's entries are replaced by a header that claims `entries` bytes, and by zeros."""
    np.savez(path, **{key: a for key, a in arrays_of("student").items() if key != "X.data"})
    header = io.BytesIO()
    claim = {"descr": "|i1", "fortran_order": False, "shape": (entries,)}
    np.lib.format.write_array_header_1_0(header, claim)
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive,
        archive.open("X.data.npy", "w") as member,
    ):
        member.write(header.getvalue())
        for _ in range(megabytes):
            member.write(bytes(2**20))
    return path


@pytest.mark.parametrize("entries", [10**12, -1])
def test_an_array_is_not_allocated_on_its_own_word(tmp_path, entries):
    with pytest.raises(InputError, match="is damaged"):
        Student.load(student_with_data(tmp_path / "s.npz", entries, 0))


def test_a_small_file_may_not_unpack_to_a_huge_one(tmp_path, monkeypatch):
    monkeypatch.setattr("satl0.base.npz.ALWAYS_UNPACKED", 2**10)
    assert Student.load(STORED / "student.npz")  # real data grows far less
    with pytest.raises(InputError, match="is damaged: it would unpack"):
        Student.load(student_with_data(tmp_path / "s.npz", 2**26, 64))


def test_a_compressed_student_is_loaded_and_inspected(tmp_path):
    path = tmp_path / "family.npz.gz"
    path.write_bytes(gzip.compress((STORED / "family.npz").read_bytes()))
    assert Student.load(path).digests == Student.load(STORED / "family.npz").digests
    assert run_cli("inspect", path).stdout.startswith("family student")
