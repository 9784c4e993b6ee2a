import pytest

from satl0.base.errors import OptionError
from satl0.formats.collection import collect
from tests.bench.fakes import invoke


def test_each_pair_of_values_is_a_family_with_its_columns(tmp_path):
    invoke("generate", "ksat", "-n", "10,20", "--ratio", "3.5,4,4.0", "--count=2", "-o", tmp_path)
    instances = collect([tmp_path])
    assert len(instances) == 8
    assert {each.family: each.columns for each in instances} == {
        f"n{n}-r{ratio}": {"variables": n, "ratio": ratio} for n in (10, 20) for ratio in (3.5, 4)
    }


def test_a_file_of_a_sweep_is_that_of_its_single_value(tmp_path):
    invoke("generate", "planted", "-n", 10, "--ratio", "3,4", "-o", tmp_path / "sweep")
    invoke("generate", "planted", "-n", 10, "--ratio", 4, "--count=1", "-o", tmp_path / "single")
    [single], [_, swept] = collect([tmp_path / "single"]), collect([tmp_path / "sweep"])
    assert swept.name == f"n10-r4/{single.name}"
    assert swept.path.read_bytes() == single.path.read_bytes()
    assert (swept.expected, swept.columns) == ("SAT", single.columns)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--ratio=3,"], "--ratio"),
        (["--ratio=3,nan"], "not a number"),
        (["-n", "10,0"], "whole number"),
        (["-n", "1,000"], "commas separate"),
        (["-n", "10,100000000"], "literals"),
        (["-n", "10,20", "--count=600000"], "files"),
        (["-n", "10000,10001", "--ratio=100", "--count=20000"], "literals in all files"),
        (["-n", "10,20", "-o", "-"], "needs a folder"),
    ],
)
def test_a_bad_list_writes_nothing(tmp_path, flags, message):
    with pytest.raises(OptionError, match=message):
        invoke("generate", "ksat", "-o", tmp_path / "sweep", *flags)
    assert not (tmp_path / "sweep").exists()
