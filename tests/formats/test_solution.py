import pytest

from satl0.base.errors import InputError
from satl0.formats.solution import parse_answers, parse_model, read_text


@pytest.mark.parametrize(
    "text",
    [
        "c a solver\ns SATISFIABLE\nv 1 -2 3 0\n",
        "s SATISFIABLE\r\nv 1 -2\r\nc between\r\nv 3\r\nv 0\r\n",
        "version 2\n42\ns SATISFIABLE\nv 1 -2 3 0\nrestarts: 7\n",
        "s SATISFIABLE\nv 1 -2 3 0\nv -1 2 3 0\n",
        "SAT\n1 -2 3 0\n",
        "1 -2 +3",
        "1\n-2\n\n3\n",
        '{"status": "SATISFIABLE", "model": [1, -2, 3]}',
    ],
)
def test_models_in_every_format(text):
    assert parse_model(text, "out") == [1, -2, 3]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("s UNSATISFIABLE\n", "UNSATISFIABLE"),
        ("UNSAT\n", "UNSATISFIABLE"),
        ("s UNKNOWN\n", "UNKNOWN"),
        ("INDET\n", "UNKNOWN"),
        ("s SATISFIABLE\n", "SATISFIABLE"),
        ('{"status": "UNKNOWN", "model": null}', "UNKNOWN"),
        ("", None),
    ],
)
def test_output_without_a_model(text, status):
    assert parse_answers(text, "out") == (status, [])
    with pytest.raises(InputError, match=r"^out .*holds no model"):
        parse_model(text, "out")


def test_the_empty_model_is_a_model():
    assert parse_model("s SATISFIABLE\nv 0\n", "out") == []


def test_literals_under_another_status_are_no_model():
    with pytest.raises(InputError, match="says UNSATISFIABLE"):
        parse_model("s UNSATISFIABLE\nv 1 0\n", "out")


@pytest.mark.parametrize("line", ["v 1 x 0", "v 1-2 0", "1 2.5", "p cnf 3 1", "v " + "9" * 30])
def test_a_bad_line_is_named(line):
    with pytest.raises(InputError, match="out, line 2"):
        parse_model(f"c first\n{line}\n", "out")


@pytest.mark.parametrize("text", ["{", "{}", '{"model": [true]}', '{"model": 3}'])
def test_foreign_json_is_refused(text):
    with pytest.raises(InputError, match="no model"):
        parse_model(text, "out")


def test_a_byte_order_mark_is_dropped(tmp_path):
    (tmp_path / "out").write_text("v 1 0", encoding="utf-8-sig")
    assert read_text(tmp_path / "out") == "v 1 0"


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent"):
        read_text(tmp_path / "absent")


@pytest.mark.parametrize("proof", ["0\n", "2 -3 0\nd 1 2 0\n0\n", "2 0\r\n0\r\n"])
def test_a_drat_proof_is_named_as_such(proof):
    with pytest.raises(InputError, match="DRAT"):
        parse_model(proof, "proof")


def test_a_listing_may_close_with_its_only_status():
    assert parse_model("v 1 3 0\ns UNSATISFIABLE\n", "out") == [1, 3]
