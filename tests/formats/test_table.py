"""A line in the table of formats is all that reading and folder search need."""

import gzip
import io
import subprocess
import sys
from types import SimpleNamespace

import pytest

from satl0 import Formula, InputError, read
from satl0.formats.collection import collect
from satl0.formats.modes import MODES
from satl0.formats.table import FORMATS, Format
from satl0.formula.blocks import Kind


@pytest.fixture
def units_format(monkeypatch):
    def read_units(text, reading):
        return Formula([[int(word)] for word in text.read().split()])

    monkeypatch.setitem(sys.modules, "satl0.formats.units", SimpleNamespace(read=read_units))
    monkeypatch.setitem(FORMATS, "units", Format((".units",), "units:read", "units:write"))


def test_a_new_format_is_found_unpacked_and_read(units_format, tmp_path):
    (tmp_path / "a.UNITS.gz").write_bytes(gzip.compress(b"1 -2"))
    (instance,) = collect([tmp_path])
    assert read(instance.path) == Formula([[1], [-2]])


def test_an_empty_folder_is_told_every_suffix(units_format, tmp_path):
    with pytest.raises(InputError, match=r"no \.cnf, \.dimacs, \.1in3, .* or \.units file"):
        collect([tmp_path])


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_reads_what_it_writes(name, tmp_path):
    formula = Formula(exactly_one=[[1, 2], [2, 3]])
    path = tmp_path / f"formula{FORMATS[name].suffixes[0]}"
    with open(path, "wb") as file:
        FORMATS[name].writer()(formula, file)
    assert read(path) == formula


@pytest.mark.parametrize("mode", MODES)
def test_a_header_word_says_what_the_rows_mean(mode):
    (block,) = read(io.StringIO(f"p {mode} 2 1\n1 2 0\n")).blocks
    assert block.kind is Kind[MODES[mode]]


def test_the_tables_load_no_numpy():
    code = "import sys, satl0.formats.table, satl0.formats.modes; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
