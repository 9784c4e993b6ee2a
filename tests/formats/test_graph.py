import gzip
import io
import lzma

import pytest

import satl0
from satl0.base.errors import OutOfTime
from satl0.formats import graph as reader
from satl0.formats.formula_or_graph import read_formula_or_graph
from satl0.formats.graph import read_graph
from satl0.formula import limits
from satl0.formula.graph import Graph
from satl0.runtime.deadline import Deadline
from tests.small_graphs import complete

PATH = "p edge 4 2\ne 1 2\ne 2 3\n"
LARGE = complete(250)  # several pieces of text


def read(text):
    return read_graph(io.BytesIO(text if isinstance(text, bytes) else text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        PATH,
        PATH.replace("edge", "edges"),
        PATH.replace("edge", "col"),
        PATH.upper(),
        PATH.replace("\n", "\r\n"),
        PATH.replace("\n", "\r"),
        PATH.replace(" ", "\t"),
        PATH.replace("\n", " c note\n\n  "),
        PATH.rstrip(),
        PATH + "\x1a",
        f"\ufeffc\nc e 1 1\ncomment\n{PATH}c the end",
        f"c caf\xe9\n{PATH}".encode("latin-1"),
        gzip.compress(PATH.encode(), mtime=0),
        lzma.compress(PATH.encode()),
        "p edge 4 2\ne 1 2\ne 2 1\ne 3 2\ne 2 3\n",
        "p edge 4 4\ne 1 2\ne 2 1\ne 3 2\ne 3 2\n",
        "p edge 4 4\ne 1 2\ne 2 3\n",
        "p edge 4 0\ne 1 2\ne 2 3\n",
        "p edge 4 2\nn 1 7\nn 4 0.5\ne 1 2 10\ne 2 3 -1.5e3\n",
        "p edge 4 2\nd 2 L2\nv 1 0.1 0.2\nx MINLENGTH 3\ne 1 2\ne 2 3\n",
    ],
    ids=repr,
)
def test_harmless_forms_read_like_a_clean_file(text):
    graph = read(text)
    assert (graph.vertices, graph.edges.tolist(), graph.warnings) == (4, [[0, 1], [1, 2]], ())


@pytest.mark.parametrize("text", ["p edge 4 3\ne 1 2\ne 2 3", "p edge 4 4\ne 1 2\ne 2 1\n"])
def test_too_few_edges_give_a_warning(text):
    (warning,) = read(text).warnings
    assert warning.startswith("the stream, line 1: ")
    assert warning.endswith("edges declared, 2 found: the file may be truncated")
    with pytest.raises(satl0.InputError, match="an error under --strict"):
        read_formula_or_graph(io.StringIO(text), None, format=None, strict=True, relaxed=False)


BAD_LINES = [
    ("e 3 3", "vertex 3 is joined to itself, and no colouring can exist"),
    ("e 0 1", "there is no vertex 0: they count from 1"),
    ("e 1 -2", "there is no vertex -2"),
    ("e 1 251", "there is no vertex 251: the header declares only"),
    ("e 4294967297 2", "there is no vertex 4294967297"),
    (f"e 1 {'9' * 5000}", "there is no vertex 999"),
    ("e 1", "cannot read 'e 1'"),
    ("e 1 2.5", "cannot read 'e 1 2.5'"),
    ("e 1 2 e 2 3", "cannot read"),
    ("e a b", "cannot read"),
    ("1 2", "cannot read '1 2'; an edge is 'e VERTEX VERTEX'"),
    ("f 1 2 3", "the colours that a vertex may have"),
    ("p edge 3 3", "a second header"),
]


@pytest.mark.parametrize(("line", "cause"), BAD_LINES, ids=lambda text: text[:20])
@pytest.mark.parametrize("number", [2, 20_000])
def test_a_bad_line_is_named(line, cause, number):
    lines = LARGE.text.splitlines()
    lines.insert(number - 1, line)
    with pytest.raises(satl0.InputError, match=f"^the stream, line {number}: .*{cause}"):
        read("\n".join(lines))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("c nothing\n", "is empty"),
        ("e 1 2\n", "line 1: an edge before any header"),
        ("p edge 4\n", "line 1: bad header"),
        ("p edge 10000001 1\n", "more vertices than the limit of 10,000,000"),
        (f"p edge 3 {'9' * 5000}\n", "more edges than the limit"),
        ("c\np cnf 2 1\n1 2 0\n", "line 2: this is a formula, not a graph; use 'satl0 solve'"),
        ("1 -2 0\n", "use 'satl0 solve'"),
        (PATH.encode("utf-16"), "UTF-16"),
        (gzip.compress(LARGE.text.encode(), mtime=0)[:-500], r"line \d+: the archive is damaged"),
        (PATH + " " * 200_000 + "e 1 3\n", "line 4: the line is too long"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_other_faults(text, cause):
    with pytest.raises(satl0.InputError, match=cause):
        read(text)


@pytest.mark.parametrize("piece", [16, 17, 100, 1 << 16])
def test_where_the_pieces_end_makes_no_difference(piece, monkeypatch):
    monkeypatch.setattr(reader, "_PIECE", piece)
    known = complete(30)
    text = known.text.replace("e 9 10\n", f"e 9 10\nc{' e 1 1' * 100}\n")
    assert (read(text).edges + 1).tolist() == list(map(list, known.edges))
    with pytest.raises(satl0.InputError, match=f"line {len(known.edges) + 3}: vertex 7"):
        read(text + "e 7 7\n")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_EDGES"])
def test_reading_stops_at_a_limit(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(satl0.InputError, match="the limit of 100"):
        read(PATH + "e 1 2\n" * 200)


def test_reading_stops_at_the_deadline():
    with pytest.raises(OutOfTime):
        read_graph(io.StringIO(PATH), Deadline.after(0))


@pytest.mark.parametrize("word", ["edge", "edges", "col"])
def test_the_reader_of_formulas_names_the_command(word):
    with pytest.raises(satl0.InputError, match=r"line 1: this is a DIMACS graph.*'satl0 colour'"):
        satl0.read(io.StringIO(PATH.replace("edge", word)))


def test_a_graph_is_known_by_its_header(tmp_path):
    def either(name, text):
        (tmp_path / name).write_text(text)
        return read_formula_or_graph(tmp_path / name, None, format=None, strict=True, relaxed=False)

    assert isinstance(either("a.cnf", "c a long preamble\n\n" * 10_000 + PATH), Graph)
    assert either("a.col", "c p edge 2 1\np cnf 2 1\n1 2 0\n") == satl0.Formula([[1, 2]])
