"""The comments on counting: shown variables, multipliers and weights."""

import io
import json
from dataclasses import replace

import pytest
from pysat.formula import CNF

from satl0 import Formula, InputError, count, models, read, solve
from tests.bench.fakes import invoke

CLAUSES = "p cnf 5 1\n1 2 0\n"
MODELS = 24


def with_comments(comments):
    return read(io.StringIO(f"{CLAUSES}{comments}\n"))


@pytest.mark.parametrize(
    ("comments", "shown"),
    [
        ("", None),
        ("c independent of 2 0\nc ind is short for index\nc p weight 1 0.5 0\n", None),
        ("c p show 0\n", ()),
        ("c p show 3 1 0\r\n  c\tind 1 5 0 \n", (3, 1, 5)),
    ],
)
def test_the_lines_add_up_wherever_they_stand(comments, shown):
    for text in (comments + CLAUSES, CLAUSES + comments.rstrip()):
        assert read(io.StringIO(text), strict=True).shown == shown


@pytest.mark.parametrize(
    ("comment", "shown", "warning"),
    [
        ("c p show 1 x 0", None, "ignored"),
        ("c ind -1 0", None, "ignored"),
        ("c ind 1 0 2 0", None, "ignored"),
        ("c p show", None, "ignored"),
        ("c p show 1 2", (1, 2), "no closing 0"),
        ("c p show 1 6 0", (1,), "variable 6 is shown"),
    ],
)
def test_a_bad_line_is_a_warning(comment, shown, warning):
    formula = read(io.StringIO(f"{CLAUSES}{comment}\n"))
    assert formula.shown == shown
    (message,) = formula.warnings
    assert "line 3" in message and warning in message
    with pytest.raises(InputError, match=warning):
        read(io.StringIO(f"{CLAUSES}{comment}\n"), strict=True)


def test_a_huge_line_is_read_to_its_end():
    variables = tuple(range(1, 100_001))
    text = f"p cnf 100000 1\nc ind {' '.join(map(str, variables))} 0\n1 2 0\n"
    formula = read(io.StringIO(text), strict=True)
    assert (formula.shown, formula.clauses) == (variables, [[1, 2]])


@pytest.mark.parametrize("stage", ["cnf", "1in3"])
def test_convert_keeps_them(stage, tmp_path):
    (tmp_path / "in").write_text("c ind 2 3 0\np 1in3 3 2\n1 2 0\n1 -2 3 0\n")
    invoke("convert", tmp_path / "in", "--to", stage, "--assume=1", "-o", tmp_path / "out")
    assert read(tmp_path / "out").shown == (2, 3)


@pytest.mark.parametrize(
    ("comments", "cause"),
    [
        ("c p show 1 x 0", "positive numbers"),
        ("c ind 1 6 0", "variable 6 is shown"),
        ("c p show: 1 0", "positive numbers"),
        ("c ind [1, 2]", "positive numbers"),
        ("c t pmc", "no 'c p show' line"),
        ("c t mc\nc p show 1 2 0", "over all variables"),
    ],
)
def test_an_unclear_projection_stops_what_would_follow_it(comments, cause, tmp_path):
    formula = with_comments(comments)
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        count(formula)
    with pytest.raises(InputError, match=cause):
        models(formula, project="file")
    (tmp_path / "in").write_text(CLAUSES + comments)
    with pytest.raises(InputError, match=cause):
        invoke("convert", tmp_path / "in", "--to", "1in3")
    assert count(formula, project=[1, 2]).count == 3


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("c t wmc", "'c t wmc' asks for a weighted count"),
        ("C T PWMC\nc p show 1 0", "weighted"),
        ("c t wpmc", "weighted"),
        ("c t amc-complex", "weighted"),
        ("c p weight 1 0.3 0", "'c p weight' asks for a weighted count"),
        ("c p weight: 1 0.3 0", "weighted"),
        ("c weights 0.5 0.5", "weighted"),
        ("c w -1 0.7", "weighted"),
        ("c max 1 2 0\nc ind 3 0", "Max#SAT"),
        ("c MUST MULTIPLY BY 1/2 0", "positive whole number"),
        ("c MUST MULTIPLY BY 0 0", "positive whole number"),
        ("c MUST MULTIPLY BY", "positive whole number"),
        ("c MUST MULTIPLY BY 2**99999999999999", "above the limit"),
        pytest.param("c MUST MULTIPLY BY " + "7" * 200_000, "above the limit", id="long"),
        pytest.param("c weights" + " 0.5" * 50_000, "weighted", id="long weights"),
    ],
)
def test_a_count_that_satl0_cannot_give_is_refused_by_name(comment, cause):
    formula = with_comments(comment)
    for options in ({}, {"project": [1]}, {"assume": [1]}):
        with pytest.raises(InputError, match=f"line 3: .*{cause}"):
            count(formula, **options)
    assert solve(formula, fast=True).status == "SATISFIABLE"


@pytest.mark.parametrize(
    "comment",
    ["c t mc", "c t is for time", "c max 100", "c weights are unused", "c w 3", "c p cnf 9 9"],
)
def test_other_comments_leave_the_count_alone(comment):
    assert count(with_comments(comment)).count == MODELS


@pytest.mark.parametrize(
    ("written", "factor"),
    [
        ("8 0", 8),
        ("2**3", 8),
        ("2^3 0", 8),
        ("1024", 1024),
        ("3/1 0", 3),
        ("1 0", 1),
        ("2**0", 1),
        ("2\nc must multiply by 3", 6),
        pytest.param("1" + "0" * 5000, 10**5000, id="long"),
    ],
)
def test_a_multiplier_is_followed(written, factor):
    result = count(with_comments(f"c MUST MULTIPLY BY {written}"))
    assert result.count == MODELS * factor and result.multiplier == factor


def test_the_output_tells_of_the_multiplier(tmp_path):
    (path := tmp_path / "in").write_text(f"{CLAUSES}c p show 1 2 0\nc MUST MULTIPLY BY 2**3\n")
    output = invoke("count", path).stdout
    assert "c o multiplied by 8," in output and "c s exact arb int 24\n" in output
    fields = json.loads(invoke("count", path, "--json", "--project=file").stdout)
    assert (fields["count"], fields["multiplier"]) == (24, 8)
    with pytest.raises(InputError, match="only for the file's own projection"):
        invoke("count", path, "--project=1")


def test_the_header_of_a_projected_count_may_count_the_shown_variables():
    assert count(read(io.StringIO("p cnf 5 1 2\nc t pmc\nc p show 1 2 0\n1 2 0\n"))).count == 3
    with pytest.raises(InputError, match="line 1: bad header"):
        read(io.StringIO("p cnf 5 1 3\nc p show 1 2 0\n1 2 0\n"))


def test_a_pysat_formula_brings_its_comments():
    text = "p cnf 3 1\nc p show 1 2 0\nc MUST MULTIPLY BY 2 0\n1 2 3 0\n"
    assert count(CNF(from_string=text)).count == count(read(io.StringIO(text))).count == 8
    with pytest.raises(InputError, match="weighted"):
        count(CNF(from_string=f"c p weight 1 0.3 0\n{CLAUSES}"))


@pytest.mark.parametrize("stage", ["cnf", "1in3"])
def test_convert_keeps_the_weights(stage, tmp_path):
    (tmp_path / "in").write_text(
        "c t wmc\nc p weight 1 0.3 0\np cnf+ 9 1\n1 2 3 4 5 6 7 8 9 <= 2\n"
    )
    output = invoke("convert", tmp_path / "in", "--to", stage).stdout
    assert "c t pwmc\nc p weight 1 0.3 0\nc p show 1 2 3 4 5 6 7 8 9 0\n" in output


@pytest.mark.parametrize("comment", ["c ind 1 0", "c t wmc", "c MUST MULTIPLY BY 2 0"])
def test_dlx_cannot_say_them(comment, tmp_path):
    (tmp_path / "in").write_text(CLAUSES + comment)
    with pytest.raises(InputError, match="DLX has no way to say"):
        invoke("convert", tmp_path / "in", "--to", "dlx")


@pytest.mark.parametrize(
    "text", ["p cnf 2 1\n1 2 0 c p show 1 0\n", "p cnf 2 1 c MUST MULTIPLY BY 2\n1 2 0\n"]
)
def test_a_comment_on_counting_needs_a_line_to_itself(text):
    formula = read(io.StringIO(text))
    assert formula.clauses == [[1, 2]]
    with pytest.raises(InputError, match="a line to itself"):
        count(formula)


def test_no_way_to_build_a_formula_drops_its_multiplier():
    text = "p cnf 3 1\nc p show 1 2 0\nc MUST MULTIPLY BY 2 0\n1 2 3 0\n"
    cnf, formula = CNF(from_string=text), read(io.StringIO(text))
    assert (
        count(Formula(cnf, shown=(1, 2))).count == count(replace(formula, variables=4)).count == 8
    )
    assert count(Formula(exactly_one=cnf)).count == 6
    for other_projection in (Formula(cnf, shown=[1]), replace(formula, shown=None)):
        with pytest.raises(InputError, match="only for the file's own projection"):
            count(other_projection)
