"""An argument that sizes an allocation or a loop is refused before the work begins."""

import numpy as np
import pytest

import satl0
from satl0.base.errors import OptionError
from satl0.cli import cli
from satl0.curriculum.build import curriculum_around
from satl0.curriculum.general import curriculum_one, extend
from tests.helpers import EXAMPLES, planted_3sat

HUGE = 10**20


@pytest.mark.parametrize(
    "words, cause",
    [
        (f"generate ksat -n {HUGE}", "--variables"),
        (f"generate ksat -k {10**400}", "--width"),
        (f"generate ksat --count {HUGE} -o out", "--count"),
        (f"generate ksat --seed {10**400}", "--seed"),
        ("generate ksat --ratio inf", "--ratio"),
        ("generate ksat --ratio nan", "--ratio"),
        ("generate ksat -n 100000 -k 100000", "-k"),
        ("generate ksat -n 1000000 --count 1000000 -o out", "--count"),
        ("generate 1in3 -n 90000000 --as-cnf", "literals"),
        (f"generate family-1in3 --patterns {10**12}", "--patterns"),
        (f"generate family-3sat --blocks {10**12}", "--blocks"),
        (f"generate family-3sat --family-seed {10**400}", "--family-seed"),
        ("generate family-1in3 -n 6000 --blocks 1000 --patterns 100000", "--blocks or"),
        ("generate family-1in3 -n 1000000 --patterns 100000", "-n or --patterns"),
        (f"bench FILE --repeat {10**9}", "--repeat"),
        (f"bench FILE --jobs {HUGE}", "--jobs"),
        (f"compare FILE --memory {HUGE}", "--memory"),
        (f"learn FILE -o out --jobs {HUGE}", "--jobs"),
        (f"curriculum FILE -o out --samples {HUGE}", "samples"),
        ("reproduce --share nan", "--share"),
    ],
    ids=lambda text: text[:50],
)
def test_a_flag_above_its_limit_is_named(words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = [str(EXAMPLES / "3sat-sat.cnf") if word == "FILE" else word for word in words.split()]
    with pytest.raises(OptionError, match=cause):
        cli.main(words, standalone_mode=False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("size", ["samples", "depth", "columns"])
def test_every_way_to_a_curriculum_has_the_limits(size):
    formula, model = planted_3sat(20, 40, 0)
    system = satl0.to_system(formula)
    x = system.encode(np.array([literal for literal in model if literal > 0]))
    ways = [
        lambda **sizes: curriculum_around(system.A, x, **sizes),
        lambda **sizes: curriculum_one(system.A, x, **sizes),
        lambda **sizes: extend(curriculum_around(system.A, x), **sizes),
    ]
    if size != "columns":
        ways.append(lambda **sizes: satl0.build_curriculum(system, model, **sizes))
        ways.append(lambda **sizes: satl0.solve(formula, **sizes))
    for way in ways:
        with pytest.raises(OptionError, match=size):
            way(**{size: HUGE})


@pytest.mark.parametrize("sizes", [{"samples": 1_000_000}, {"depth": 14}])
def test_sizes_are_weighed_with_the_instance(sizes):
    formula, model = planted_3sat(1000, 4000, 0)
    with pytest.raises(OptionError, match="numbers in this instance's curriculum"):
        satl0.build_curriculum(satl0.to_system(formula), model, **sizes)
