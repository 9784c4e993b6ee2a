import gzip
import io

import numpy as np
import pytest

import satl0
from satl0.formats import scan
from satl0.formula.blocks import Kind


def lines_of(source):
    formula = satl0.read(source)
    return {block.kind: formula.origin.lines(block.kind).tolist() for block in formula.blocks}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("c\np cnf 3 4\n\n1 0 2 0 3\nc inside\n1\n0\n0\n", {Kind.CLAUSE: [4, 4, 4, 8]}),
        ("p cnf 3 3\n1 2\n\n2 3\n3\n", {Kind.CLAUSE: [2, 4, 5]}),
        ("p 1in3 3 2\r\n1 2 0\r\n\r\n3 0\r\n%\r\n0\r\n", {Kind.EXACTLY_ONE: [2, 4]}),
        (
            "p cnf 3 5\nx\n1 2 0\n1 0\nk 2 1 2 3 0\n1 2 <= 1\n3 0",
            {Kind.XOR: [2], Kind.CLAUSE: [4, 7], Kind.AT_MOST: [5, 6]},
        ),
    ],
)
def test_each_constraint_has_the_line_where_it_starts(text, lines, tmp_path):
    (path := tmp_path / "a.cnf.gz").write_bytes(gzip.compress(text.encode()))
    assert lines_of(path) == lines


@pytest.mark.parametrize("piece", [64, 1000, 1 << 16])
def test_lines_are_counted_across_pieces(piece, monkeypatch):
    monkeypatch.setattr(scan, "_PIECE", piece)
    rng, text, lines = np.random.default_rng(0), "p cnf 9 500\n", []
    for _ in range(500):
        lines.append(text.count("\n") + 1)
        for number in [*rng.integers(1, 10, rng.integers(1, 40)), 0]:
            text += str(number) + rng.choice([" ", "\n", "\nc 1 0\n\n"], p=[0.96, 0.02, 0.02])
    assert lines_of(io.StringIO(text)) == {Kind.CLAUSE: lines}
