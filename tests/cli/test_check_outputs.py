import gzip

import pytest
from click.testing import CliRunner

from satl0.base.errors import InputError
from satl0.cli.check import command
from tests.helpers import TOO_DEEP_JSON


@pytest.fixture
def check(tmp_path):
    def run(output):
        (tmp_path / "f.cnf").write_text("p cnf 2 1\n1 2 0\n")
        (tmp_path / "out").write_bytes(output.encode() if isinstance(output, str) else output)
        files = [str(tmp_path / "f.cnf"), str(tmp_path / "out")]
        result = CliRunner().invoke(command, files, catch_exceptions=False)
        return result.exit_code, result.output

    return run


@pytest.mark.parametrize(
    "output",
    [
        "s SATISFIABLE\nv 1 2 0\nv -1 X 0\n",
        "s SATISFIABLE\nv 1 2\ns SATISFIABLE\nv -1\nv X\ns UNSATISFIABLE\n",
        "v 1 2 0\nv -1 X 0\ns SATISFIABLE\n",
        "SAT\n1 2 0\nSAT\n-1 X 0\nUNSAT\n",
        "s SATISFIABLE\nv 1 2 0\nSAT\n-1 X 0\n",
        "1 2 0\n-1 X 0\n",
        '{"model": [1, 2], "models": [[1, 2], [-1, X]]}',
    ],
)
def test_every_model_is_checked(check, output):
    code, said = check(output.replace("X", "2"))
    assert code == 0 and said.startswith("valid: 2 models checked")
    code, said = check(output.replace("X", "-2"))
    assert code == 1 and said.startswith("invalid: model 2 of 2: clause 1")


def test_a_compressed_solution_is_read(check):
    assert check(gzip.compress(b"v 1 2 0\n"))[0] == 0


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("v 1 2 0\n".encode("utf-16"), "UTF-16"),
        ("v 1 2 0\n".encode("utf-16-be"), "UTF-16"),
        (b"a\x02\x85\x01\x00d\x02\x04\x00a\x00", "binary DRAT"),
        ("c a proof\n1 2 0\nd 1 0\n", "DRAT"),
        ("SAT\n1 2 0\nSAT\n-1 x 0\n", "line 4"),
        ('{"model": ' + TOO_DEEP_JSON + "}", "damaged"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_what_is_no_solution_is_named(check, output, cause):
    with pytest.raises(InputError, match=cause):
        check(output)
