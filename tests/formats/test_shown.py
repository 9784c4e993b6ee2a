import io

import pytest

from satl0 import InputError, read
from tests.bench.fakes import invoke

CLAUSES = "p cnf 5 1\n1 2 0\n"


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
