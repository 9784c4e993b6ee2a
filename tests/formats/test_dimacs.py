import csv
import gzip
import lzma

import numpy as np
import pytest
from pysat.solvers import Solver

from satl0.base.errors import InputError
from satl0.formats.read import read
from satl0.formats.write import write_dimacs
from satl0.formula.formula import Formula
from satl0.reduction.cnf import to_cnf
from tests.helpers import EXAMPLES, random_formula

PLAIN = "p cnf 4 2\n1 -2 3 0\n-1 2 0\n"
ROWS = [[1, -2, 3], [-1, 2]]


@pytest.fixture
def read_text(tmp_path):
    def write_and_read(text, compress=bytes, **options):
        (tmp_path / "f.cnf").write_bytes(compress(text.encode()))
        return read(tmp_path / "f.cnf", **options)

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.replace("\n", "\r\n"),
        "c first\np cnf 4 2\nc 5 0\n1 -2 3 0\n\n-1 2 0\nc last\n",
        "p cnf 4 2\n1 -2\n3 0 -1\t2\n0\n",
        "p cnf 4  2 \n 1 -2 3 0\n-1 2 0\n%\n0\n\n",
    ],
)
def test_layout_does_not_matter(read_text, text):
    formula = read_text(text)
    assert formula == Formula(ROWS, variables=4)
    assert formula.warnings == ()


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_compression_is_judged_by_content(read_text, compress):
    assert read_text(PLAIN, compress) == Formula(ROWS, variables=4)


def test_one_in_three_by_header_or_by_mode(read_text):
    expected = Formula(exactly_one=ROWS, variables=4)
    assert read_text(PLAIN.replace("cnf", "1in3")) == expected
    assert read_text(PLAIN, mode="1in3") == expected
    with pytest.raises(InputError, match="header says 1in3"):
        read_text(PLAIN.replace("cnf", "1in3"), mode="cnf")


def test_written_formulas_read_back(tmp_path):
    rng = np.random.default_rng(0)
    formulas = [random_formula(rng, exactly_one=0) for _ in range(60)]
    formulas += [random_formula(rng, clauses=0, exactly_one=4) for _ in range(60)]
    formulas.append(Formula(rng.integers(1, 10**6, (30_000, 3)).tolist()))  # several pieces
    for formula in formulas:
        with open(tmp_path / "f.cnf", "wb") as file:
            write_dimacs(formula, file, ["a comment"])
        assert read(tmp_path / "f.cnf", strict=True) == formula


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file is empty"),
        ("p cnf 2\n1 0\n", "line 1: bad header"),
        ("p cnf 2 2\n1 0\n1 two 0\n", "line 3: 'two' is not an integer"),
        ("p cnf 2 2\n1 2 0\n", "2 clauses declared, 1 found"),
    ],
)
def test_faults_are_named(read_text, text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent\.cnf"):
        read(tmp_path / "absent.cnf")


@pytest.mark.parametrize("kind", ["3sat", "1in3"])
@pytest.mark.parametrize("status", ["sat", "unsat"])
def test_the_examples_are_what_their_names_say(kind, status):
    formula = read(EXAMPLES / f"{kind}-{status}.cnf", strict=True)
    assert bool(formula.exactly_one) == (kind == "1in3")
    with Solver(name="minisat22", bootstrap_with=to_cnf(formula).clauses) as solver:
        assert solver.solve() == (status == "sat")


def test_small_corpus_files_have_their_listed_status(corpus):
    with open(corpus / "MANIFEST.tsv", newline="") as file:
        entries = list(csv.DictReader(file, delimiter="\t"))
    small = [e for e in entries if e["path"].startswith(("uf20/", "uuf50/", "exactly-one/"))]
    assert small
    for entry in small:
        formula = read(corpus / entry["path"], entry["mode"])
        with Solver(name="minisat22", bootstrap_with=to_cnf(formula).clauses) as solver:
            assert solver.solve() == (entry["expected"] == "SAT"), entry["path"]
