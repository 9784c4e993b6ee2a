import numpy as np
import pytest

import satl0
from satl0.files import whole_file
from tests.helpers import run_cli


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(tmp_path / "out") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_damaged_student_is_refused_or_unharmed(tmp_path):
    student = satl0.solve([[1, 2, 3], [-1, 2]]).student
    student.save(tmp_path / "s")
    whole, rng, refused = (tmp_path / "s").read_bytes(), np.random.default_rng(0), 0
    for at in rng.integers(len(whole), size=120).tolist():
        (tmp_path / "s").write_bytes(whole[:at] + rng.bytes(3) + whole[at + 3 :] * (at % 4 > 0))
        try:
            assert (satl0.Student.load(tmp_path / "s").X != student.X).nnz == 0
        except satl0.InputError:
            refused += 1
    assert refused > 60


def test_other_kinds_and_newer_formats_are_named(tmp_path):
    satl0.build_curriculum(satl0.to_system([[1, 2]]), [1, 2]).save(tmp_path / "tree")
    with pytest.raises(satl0.InputError, match="holds a curriculum"):
        satl0.Student.load(tmp_path / "tree")
    np.savez(tmp_path / "new.npz", format_version=99, kind="student")
    with pytest.raises(satl0.InputError, match="upgrade satl0"):
        satl0.Student.load(tmp_path / "new.npz")


@pytest.mark.parametrize(
    "words", ["solve --proof", "solve --save-student", "convert --to 1in3 -o", "curriculum -o"]
)
def test_no_output_replaces_the_input(words, tmp_path):
    (path := tmp_path / "f.cnf").write_text("p cnf 1 2\n1 0\n-1 0\n")
    result = run_cli(*words.split(), path, path)
    assert result.returncode == 1 and "it is the input" in result.stderr
    assert path.read_text().startswith("p cnf")
