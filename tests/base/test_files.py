import gzip
import io
import lzma
import os
import sys

import numpy as np
import pytest
from xopen import xopen

import satl0
from satl0.base.files import require_writable, whole_file
from tests.helpers import run_cli


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(tmp_path / "out") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_damaged_student_is_refused_or_unharmed(tmp_path):
    student = satl0.solve([[1, 2, 3], [-1, 2]]).student
    student.save(tmp_path / "s")
    whole, rng, refused = (tmp_path / "s").read_bytes(), np.random.default_rng(0), 0
    for at in rng.integers(len(whole), size=120).tolist():
        (tmp_path / "s").write_bytes(whole[:at] + rng.bytes(3) + whole[at + 3 :] * (at % 4 > 0))
        try:
            assert (satl0.Student.load(tmp_path / "s").X != student.X).nnz == 0
        except satl0.InputError:
            refused += 1
    assert refused > 60


def test_other_kinds_and_newer_formats_are_named(tmp_path):
    satl0.build_curriculum(satl0.to_system([[1, 2]]), [1, 2]).save(tmp_path / "tree")
    with pytest.raises(satl0.InputError, match="holds a curriculum"):
        satl0.Student.load(tmp_path / "tree")
    np.savez(tmp_path / "new.npz", format_version=99, kind="student")
    with pytest.raises(satl0.InputError, match="upgrade satl0"):
        satl0.Student.load(tmp_path / "new.npz")


@pytest.mark.parametrize(
    "words", ["solve --proof", "solve --save-student", "convert --to 1in3 -o", "curriculum -o"]
)
def test_no_output_replaces_the_input(words, tmp_path):
    (path := tmp_path / "f.cnf").write_text("p cnf 1 2\n1 0\n-1 0\n")
    result = run_cli(*words.split(), path, path)
    assert result.returncode == 1 and "it is the input" in result.stderr
    assert path.read_text().startswith("p cnf")


linux = pytest.mark.skipif(sys.platform != "linux", reason="needs modes, /dev/full and /proc")


def write(path, content=b"new"):
    with whole_file(path) as file:
        file.write(content)


@linux
@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd"])
def test_a_descriptor_is_written_where_it_stands(folder, tmp_path):
    with open(tmp_path / "log", "wb", buffering=0) as log:
        (tmp_path / "link").symlink_to(f"{folder}/{log.fileno()}")
        log.write(b"a")
        write(f"{folder}/{log.fileno()}", b"b")
        write(tmp_path / "link", b"c")
        log.write(b"d")
    assert (tmp_path / "log").read_bytes() == b"abcd"


@linux
def test_a_descriptor_for_reading_is_refused(tmp_path):
    (tmp_path / "f").write_text("old")
    with open(tmp_path / "f") as file, pytest.raises(satl0.InputError, match="cannot write"):
        require_writable(f"/dev/fd/{file.fileno()}")


@linux
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o755])
def test_a_replaced_file_keeps_its_mode(mode, tmp_path):
    (path := tmp_path / "out").touch()
    path.chmod(mode)
    with whole_file(path):
        assert [each.stat().st_mode & 0o777 for each in tmp_path.iterdir()] == [mode, mode]
    assert path.stat().st_mode & 0o777 == mode


@pytest.mark.parametrize("attempt", [write, require_writable])
def test_names_that_must_not_be_written(attempt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "kept").write_text("old")
    path.chmod(0o444)
    for name, cause in {"kept": "read-only", "-": "/dev/stdout", "new/": "a folder"}.items():
        with pytest.raises(satl0.InputError, match=cause):
            attempt(name)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_hard_link_to_the_input_is_the_input(tmp_path):
    (tmp_path / "in").touch()
    os.link(tmp_path / "in", tmp_path / "out")
    with pytest.raises(satl0.InputError, match="it is the input"):
        require_writable(tmp_path / "out", tmp_path / "in")


@linux
@pytest.mark.parametrize("name", ["plain", "packed.gz", "packed.xz"])
def test_a_full_device_is_named(name, tmp_path):
    (tmp_path / name).symlink_to("/dev/full")
    with pytest.raises(satl0.InputError, match=f"cannot write .*{name}: No space left"):
        write(tmp_path / name)


@pytest.mark.parametrize("suffix", ["gz", "xz", "bz2", "zst", "lzma"])
def test_a_file_is_compressed_as_its_name_says(suffix, tmp_path):
    first, second = tmp_path / f"a.{suffix}", tmp_path / f"b.{suffix}"
    for path in (first, second):
        with whole_file(path) as file:
            np.savez(file, x=np.arange(5000))
    assert first.read_bytes() == second.read_bytes()
    with (
        lzma.open(first, format=lzma.FORMAT_ALONE)
        if suffix == "lzma"
        else xopen(first, "rb") as file
    ):
        assert np.load(io.BytesIO(file.read()))["x"].tolist() == list(range(5000))


@pytest.mark.parametrize("suffix, start", [("svg", b"<?xml"), ("tif", b"II*")])
def test_a_picture_can_be_compressed(suffix, start, tmp_path):
    from satl0.inspection import figures, pictures

    path = tmp_path / f"a.{suffix}.gz"
    pictures.save(figures.draw_instance(satl0.to_system([[1, 2]]), "title"), path)
    assert gzip.decompress(path.read_bytes()).startswith(start)
