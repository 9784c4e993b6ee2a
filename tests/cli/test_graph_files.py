"""`check` and `convert` on graphs, and what the other commands say about one."""

import io
import json

import pytest

import satl0
from tests.helpers import EXAMPLES, run_cli
from tests.small_graphs import PETERSEN, cycle

LINES = "l 1 1\nl 2 2\nl 3 1\nl 4 2\nl 5 3\n"
OBJECT = {"1": 1, "2": 2, "3": 1, "4": 2, "5": 3}
VALID = "valid: a colouring with 3 colours, checked by pysat:minisat22\n"


@pytest.fixture
def pentagon(tmp_path):
    return cycle(5).write(tmp_path, "pentagon.txt")


@pytest.mark.parametrize(
    "text",
    [
        LINES,
        "c from another program\ns col 3\nb 2\nl 5 7\n" + LINES.replace("l 5 3\n", ""),
        "0 1 0 1\n2\n",
        json.dumps({"upper": 3, "colours": 4, "colouring": OBJECT}),
    ],
)
def test_forms_of_a_colouring(pentagon, text):
    result = run_cli("check", pentagon, "-", stdin=text)
    assert (result.returncode, result.stdout, result.stderr) == (0, VALID, "")


def test_the_graph_may_come_from_standard_input(tmp_path):
    (tmp_path / "colouring").write_text(LINES)
    assert run_cli("check", "-", tmp_path / "colouring", stdin=cycle(5).text).stdout == VALID


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 1 2 1", "both ends of the edge 1 5 have the same colour"),
        ("1 2 1 2", "it colours 4 vertices, but the graph has 5"),
        (LINES.replace("l 3 1\n", ""), "vertex 3 has no colour"),
        (LINES + "l 3 3\n", "vertex 3 has two colours"),
        (LINES + "l 0 1\n", "it colours vertex 0, but the graph's are numbered 1 to 5"),
        ("s col 2\n" + LINES, "it claims 2 colours, but uses 3"),
        ("c colours allowed: 2\n" + LINES, "it claims 2 colours, but uses 3"),
        ("c upper bound: 2; found by tabu\n" + LINES, "it claims 2 colours, but uses 3"),
        (json.dumps({"upper": 2, "colouring": OBJECT}), "it claims 2 colours, but uses 3"),
        (json.dumps({"colours": 2, "colouring": OBJECT}), "it claims 2 colours, but uses 3"),
    ],
)
def test_an_invalid_colouring(pentagon, text, cause):
    result = run_cli("check", pentagon, "-", stdin=text)
    assert (result.returncode, result.stdout) == (1, f"invalid: {cause}\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("s UNSATISFIABLE\n", "says UNSATISFIABLE, and holds no colouring"),
        ("1 -2 3 -4 5", "line 1: cannot read"),
        ("l 1 1\n2 1 2 3\n", "line 2: cannot read"),
        ('{"colouring": null}', "holds no colouring"),
        ('{"colouring": {"1": true}}', "a whole number"),
        ('{"colouring": {', "its JSON is damaged"),
    ],
)
def test_a_file_with_no_colouring(pentagon, text, cause):
    result = run_cli("check", pentagon, "-", stdin=text)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: ") and cause in result.stderr


@pytest.mark.parametrize(
    ("flag", "colours", "status"),
    [("--colours", 2, "UNSATISFIABLE"), ("--colors", 3, "SATISFIABLE")],
)
def test_convert_writes_the_cnf_that_its_comment_describes(flag, colours, status):
    text = run_cli("convert", "-", flag, colours, "--to", "cnf", stdin=PETERSEN.text).stdout
    assert text.startswith(f"c variable {colours} * (v - 1) + c means that vertex v may take")
    answer = satl0.solve(satl0.read(io.StringIO(text), strict=True), fast=True)
    assert answer.status == status
    if answer.model:
        colour = dict(divmod(literal - 1, colours) for literal in answer.model if literal > 0)
        assert all(colour[u - 1] != colour[v - 1] for u, v in PETERSEN.edges)


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("solve GRAPH", 1, "use 'satl0 colour'"),
        ("count GRAPH", 1, "use 'satl0 colour'"),
        ("inspect GRAPH", 1, "use 'satl0 colour'"),
        ("colour CNF", 1, "use 'satl0 solve'"),
        ("convert GRAPH --to cnf", 2, "say with --colours K"),
        ("convert CNF --to cnf --colours 3", 2, "--colours is for a graph"),
        ("convert GRAPH --to cnf --colours 0", 2, "must be a whole number from 1"),
        ("check GRAPH - --assume 1", 2, "--assume is for a formula"),
    ],
)
def test_a_mix_up_is_explained_in_one_line(pentagon, words, code, cause):
    files = {"GRAPH": pentagon, "CNF": EXAMPLES / "3sat-sat.cnf"}
    result = run_cli(*(files.get(word, word) for word in words.split()))
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (code, "", 1)
    assert cause in result.stderr
