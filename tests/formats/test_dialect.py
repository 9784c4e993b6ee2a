import bz2
import csv
import gzip
import lzma
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

import satl0
from satl0.formats import scan
from satl0.formula import limits
from scripts.fuzz_reader import fuzz

CASES = Path(__file__).parent.parent / "formula" / "cases"
with open(CASES / "EXPECTED.tsv", newline="") as table:
    EXPECTED = {row["file"]: row["result"] for row in csv.DictReader(table, delimiter="\t")}
CLEAN = b"p cnf 3 2\n1 -2 0\n2 3 0\n"


@pytest.fixture
def read(tmp_path):
    def read(data, name="f.cnf", **options):
        (tmp_path / name).write_bytes(data)
        return satl0.read(tmp_path / name, **options)

    return read


@pytest.mark.parametrize("name", sorted(set(EXPECTED) - {"hard-pigeons.cnf"}))
def test_cases(name):
    expected = EXPECTED[name]
    if expected == "error":
        with pytest.raises(satl0.InputError, match=rf"{name}, line \d+: "):
            satl0.read(CASES / name)
        return
    formula = satl0.read(CASES / name)
    answer = satl0.solve(formula, fast=True)
    status, *model = expected.removesuffix(" with a warning").split()
    assert answer.status == status + "ISFIABLE"
    assert not model or answer.model == list(map(int, model))
    assert bool(formula.warnings) == ("warning" in expected)
    if formula.warnings:
        with pytest.raises(satl0.InputError, match="--strict"):
            satl0.read(CASES / name, strict=True)


comments = st.binary(max_size=90).map(lambda b: b"c" + b.replace(b"\n", b"").replace(b"\r", b""))
gaps = st.one_of(
    st.sampled_from([b" ", b"\t", b"   ", b"\n", b" \n\n ", b"\nc p cnf 9 9\n", b" c note\n"]),
    comments.map(lambda comment: b"\n" + comment + b"\n"),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(st.integers(-99, 99).filter(bool), max_size=4), max_size=8), st.data())
def test_any_formula_in_any_style_reads_back_the_same(tmp_path_factory, clauses, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    text = pick(b"", b"\xef\xbb\xbf") + pick(b"", b"c p cnf 1 1\n", b"\n ")
    text += pick(b"p cnf %d %d\n", b"P  CNF\t%d  %d \n") % (99, len(clauses))
    for clause in clauses:
        text += b"".join(data.draw(gaps) + b"%d" % literal for literal in [*clause, 0])
    text += pick(b"", b"\n", b"\n%\n0\n\n", b"\nc end", b"\n\x1a")
    text = text.replace(b"\n", pick(b"\n", b"\r\n", b"\r"))
    path = tmp_path_factory.getbasetemp() / pick("style.cnf", "style.gz")
    path.write_bytes(pick(bytes, gzip.compress, bz2.compress, lzma.compress)(text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "_PIECE", pick(24, 50, 1 << 18))
        formula = satl0.read(path, strict=True)
    assert formula == satl0.Formula(clauses, variables=99)


@pytest.mark.parametrize("digits", range(1, 10))
def test_numbers_of_every_length(read, digits):
    number = int("198765432"[:digits])
    assert read(b"%d -%d +%d 0\n" % (number, number, number)).clauses == [[number, -number, number]]


def test_zstandard_is_recognised_by_content(tmp_path):
    with xopen(tmp_path / "f.cnf", "wb", format="zst", threads=0) as file:
        file.write(CLEAN)
    assert satl0.read(tmp_path / "f.cnf").clauses == [[1, -2], [2, 3]]


def test_a_huge_comment_or_line_takes_little_memory(read):
    data = gzip.compress(b"c " + b"1 x" * 10_000_000 + b"\n" + b" " * 10_000_000 + CLEAN, 1)
    tracemalloc.start()
    formula = read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert formula == read(CLEAN)
    assert peak < 8_000_000


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "line 1: the file is empty"),
        (b"c only a comment\n", "empty"),
        (b"p cnf 3 2\n1 2 0\n1 -3", "line 3: the last clause has neither"),
        (b"p cnf 3 4\n1 2\n0\n1 3\n0\n", "4 clauses declared, 2 found"),
        (b"p cnf 3 1\n\n1 2.5 0\n", "line 3: '2.5' is not an integer"),
        (b"p cnf 3 1\n1 2-3 0\n", "line 2: '2-3' is not an integer"),
        (b"p cnf 3 1\n1 - 3 0\n", "line 2: '-' is not an integer"),
        (b"p cnf 3 1\n1 18446744073709551617 0\n", "line 2: 18446744073709551617 is above"),
        (b"p cnf 3 1\n-4294967297 0\n", "limit"),
        (b"p cnf 3 99999999999\n1 0\n", "line 1: more clauses than the limit"),
        (b"p cnf 3\n1 0\n", "line 1: bad header"),
        (CLEAN + CLEAN, "line 4: a second header"),
        (CLEAN + b"%\n1 0\n", "line 5: clauses follow the end mark"),
        (b"p wcnf 3 1 9\n9 1 0\n", "WCNF"),
        (b"c new style\nh 1 2 0\n", "line 2: this is WCNF"),
        (b"p cnf 3 1\na 1 0\n1 2 0\n", "QDIMACS"),
        (b"p cnf+ 3 1\nw 2*1 3*2 >= 2\n", "line 2: this is a weighted constraint"),
        (CLEAN.decode().encode("utf-16"), "UTF-16"),
        (gzip.compress(CLEAN, mtime=0)[:-6], "damaged"),
        (lzma.compress(CLEAN)[:40] + b"junk" * 9, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_name_the_line_and_the_cause(read, data, cause):
    with pytest.raises(satl0.InputError, match=cause):
        read(data)


def test_relaxed_goes_on_with_a_truncated_file(read):
    formula = read(b"p cnf 3 3\n1 2 0\n1 -3", relaxed=True)
    assert formula.clauses == [[1, 2], [1, -3]]
    assert len(formula.warnings) == 2


def test_higher_variables_than_declared_are_kept(read):
    formula = read(b"p cnf 2 1\n1 7 0\n")
    assert (formula.variables, len(formula.warnings)) == (7, 1)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LITERALS"])
def test_size_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(satl0.InputError, match="limit of 5"):
        read(CLEAN)


def test_sparse_variable_numbers_cost_nothing(read):
    satl0.solve([[1, 2]])  # imports are not the file's cost
    tracemalloc.start()
    answer = satl0.solve(read(b"p cnf 200000000 2\n7 200000000 0\n-7 0\n"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answer.true_variables == (200_000_000,)
    assert peak < 5_000_000


def test_mangled_files_end_in_a_formula_or_a_clear_error():
    outcomes = fuzz(rounds=1500, seed=0)
    assert min(outcomes["formula"], outcomes["error"]) > 100


def test_no_corpus_file_is_refused(corpus):
    with open(corpus / "MANIFEST.tsv", newline="") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            assert satl0.read(corpus / row["path"], row["mode"]).size > 0
    assert len(satl0.read(corpus / "dubois" / "dubois100.cnf").clauses) == 800
