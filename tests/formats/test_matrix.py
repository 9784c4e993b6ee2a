import pytest

from satl0 import InputError, read


@pytest.mark.parametrize("mode", [None, "1in3"])
@pytest.mark.parametrize(
    "text",
    [
        "1 1 0\n0 1 1\n1 0 0\n",
        "1 1 0\n1 1 0\n",
        "1 0 1\n0 1\n0 0 1",
        "2 3\n1 0 1\n0 1 0\n",
        "p 1in3 3 2\n1 0 1\n1 1 0\n",
        "p cnf 3 2\n1 0 1 0\n0 1 1 0\n",
        "p 1in3 3 2\n101\n011\n",
        "1,0,1\n0,1,0\n",
        "1.000e+00 0.000e+00\n",
    ],
)
def test_a_matrix_is_named(tmp_path, text, mode):
    (tmp_path / "f").write_text(text)
    with pytest.raises(InputError, match="0/1 matrix"):
        read(tmp_path / "f", mode, relaxed=True)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("p cnf 3 2\n1 0\n0\n", [[1], []]),
        ("p cnf 1 2\n1 0 0\n", [[1], []]),
        ("p cnf 2 2\n1 0 1 0\n", [[1], [1]]),
        ("p cnf 3 1\n1 1 0\n", [[1, 1]]),
        ("p cnf 2 0\n", []),
        ("1 0\n0\n", [[1], []]),
        ("1 2 0\n1 0 0\n", [[1, 2], [1], []]),
    ],
)
def test_dimacs_of_ones_and_zeros_is_no_matrix(tmp_path, text, rows):
    (tmp_path / "f").write_text(text)
    is_headerless = not text.startswith("p")  # and so nothing vouches for its empty clause
    assert read(tmp_path / "f", "1in3", relaxed=is_headerless).exactly_one == rows
