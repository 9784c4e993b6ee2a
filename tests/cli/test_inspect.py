import pytest
from click.testing import CliRunner

import satl0
from satl0.cli.inspect import command
from tests.helpers import EXAMPLES, planted_3sat, run_cli


def test_an_instance_from_standard_input():
    result = run_cli("inspect", "-", "--mode", "1in3", stdin="p cnf 3 1\n1 2 3 0\n")
    assert "A: 4 x 6, 9 non-zeros" in result.stdout
    assert "rank 4," in result.stdout


def test_the_kind_is_told_by_content(tmp_path):
    formula, model = planted_3sat(10, 20, 0)
    tree = satl0.build_curriculum(satl0.to_system(formula), model)
    path, picture = tmp_path / r"$\nonsense$.cnf", tmp_path / "picture"
    for kind, stored in (("curriculum", tree), ("student", satl0.train(tree.lessons()))):
        stored.save(path)
        result = CliRunner().invoke(command, [str(path), "--plot", str(picture)])
        assert result.output.startswith(kind)
        assert "witness from: file" in result.output and "node 2.2:" in result.output
        assert picture.read_bytes().startswith(b"\x89PNG")
        picture.unlink()


@pytest.mark.parametrize(
    ("name", "cause"), [("a.doc", "cannot draw"), ("no/a.png", "cannot write")]
)
def test_a_bad_picture_path_is_reported_before_the_work(tmp_path, name, cause):
    arguments = [str(EXAMPLES / "1in3-sat.cnf"), "--plot", str(tmp_path / name)]
    result = CliRunner().invoke(command, arguments)
    assert cause in str(result.exception)
    assert not result.output
