import gzip
import io
import lzma

import pytest

from satl0 import Formula, InputError, read
from satl0.formats.solution import read_text
from satl0.formula import limits

TEXT = "c café\rp cnf 3 1\r1 -2 0\r"
FORMULA = Formula([[1, -2]], variables=3)


def test_open_files_are_read_and_left_open():
    data = TEXT.encode()
    long_text = "c " + "é" * 100_000 + "\n" + TEXT
    for file in (io.StringIO(long_text), io.BytesIO(data), io.BytesIO(gzip.compress(data))):
        assert read(file) == FORMULA
        assert not file.closed


@pytest.mark.parametrize("source", [None, 0, [[1]]])
def test_other_types_are_refused(source):
    with pytest.raises(InputError, match="a path or an open file"):
        read(source)


def test_a_closed_file_is_refused():
    file = io.StringIO(TEXT)
    file.close()
    with pytest.raises(InputError, match=r"cannot read.*closed"):
        read(file)


def test_lzma_is_read_by_its_suffix(tmp_path):
    packed = lzma.compress(TEXT.encode(), lzma.FORMAT_ALONE)
    (tmp_path / "a.cnf.lzma").write_bytes(packed)
    assert read(tmp_path / "a.cnf.lzma") == FORMULA
    (tmp_path / "a.cnf.lzma").write_bytes(packed[:20])
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path / "a.cnf.lzma")


def test_a_solution_is_unpacked_up_to_a_limit(tmp_path, monkeypatch):
    (tmp_path / "out").write_bytes(gzip.compress(b"v 1 2 0\n"))
    assert read_text(tmp_path / "out") == "v 1 2 0\n"
    monkeypatch.setattr(limits, "MAX_SOLUTION_BYTES", 5)
    with pytest.raises(InputError, match="limit of 5"):
        read_text(tmp_path / "out")
