"""Covers with multiplicities, against a test of every set of options and against known numbers."""

import io
from collections import Counter
from itertools import combinations
from math import comb
from random import Random

import numpy as np
import pytest

import satl0
from satl0.base import kernels
from scripts import multiplicity_problems as problems
from tests.bench.fakes import invoke
from tests.helpers import brute_force, random_formula

needs_the_search = pytest.mark.skipif(
    not kernels.is_built("satl0.cover.tree_kernel"), reason="no compiler"
)


def read(text):
    return satl0.read(io.StringIO(text), format="dlx")


def random_problem(seed):
    """Options, the bounds of the primary items, and the secondary items."""
    rng, secondary = Random(seed), ["x", "y"]
    leasts = {item: rng.choice([0, 0, 1, 1, 2, 3]) for item in "abcd"[: rng.randint(1, 4)]}
    bounds = {item: (least, least + rng.choice([0, 1, 2, 9])) for item, least in leasts.items()}
    options = []
    for _ in range(rng.randint(4, 11)):
        items = rng.sample([*bounds, *secondary], rng.randint(1, 3))
        options.append([i + rng.choice(["", ":r", ":r", ":g"]) * (i in secondary) for i in items])
    return options, bounds, secondary


def plain_covers(options, bounds, secondary):
    def is_cover(chosen):
        uses = Counter(entry for number in chosen for entry in options[number])
        return all(least <= uses[item] <= most for item, (least, most) in bounds.items()) and all(
            uses[item] + sum(f"{item}:{colour}" in uses for colour in "rg") <= 1
            for item in secondary
        )

    usable = [number for number, option in enumerate(options) if bounds.keys() & set(option)]
    subsets = (c for size in range(len(usable) + 1) for c in combinations(usable, size))
    return sorted(list(chosen) for chosen in subsets if is_cover(chosen))


def as_text(options, bounds, secondary):
    words = [f"{least}:{most}|{item}" for item, (least, most) in bounds.items()]
    return problems.dlx([*words, "|", *secondary], options)


@pytest.mark.parametrize("seed", range(80))
def test_python_and_files_solve_list_and_count_alike(seed):
    options, bounds, secondary = problem = random_problem(seed)
    expected, formula = plain_covers(*problem), read(as_text(*problem))
    found = satl0.covers(options, primary=bounds.keys(), secondary=secondary, multiplicities=bounds)
    assert sorted(found) == expected and found.complete
    assert found.count().count == satl0.count(formula).count == len(expected)
    answer = satl0.solve(formula, fast=True)
    assert answer.status == ("SATISFIABLE" if expected else "UNSATISFIABLE")
    assert not expected or [v - 1 for v in answer.model if v > 0] in expected


@pytest.mark.parametrize("to", ["cnf", "1in3", "dlx"])
@pytest.mark.parametrize("seed", range(8))
def test_a_conversion_keeps_the_count(seed, to, tmp_path):
    problem = random_problem(seed)
    (source := tmp_path / "in.dlx").write_text(as_text(*problem))
    assume = [1, -2][: seed % 3]
    target = tmp_path / ("out.dlx" if to == "dlx" else "out.cnf")
    invoke("convert", source, "--to", to, "-o", target, *(f"--assume={x}" for x in assume))
    kept = [c for c in plain_covers(*problem) if all((abs(x) - 1 in c) == (x > 0) for x in assume)]
    assert satl0.count(satl0.read(target)).count == len(kept)


def test_a_converted_file_keeps_its_multiplicities(tmp_path):
    text = "2:3|a b 2|c 0:1|d | x\na b c\na c x\na d\n"
    (source := tmp_path / "in.dlx").write_text(text)
    assert invoke("convert", source, "--to", "dlx").stdout == text


def formula_with_bounds(seed):
    """With both signs, and every kind of constraint that a cover can hold."""
    rng = np.random.default_rng(seed)

    def row(least_width):
        width = rng.integers(least_width, 8)
        return ((rng.permutation(9)[:width] + 1) * rng.choice([-1, 1, 1], width)).tolist()

    rest = random_formula(rng, variables=9, clauses=3, exactly_one=0, coloured=2)
    at_most = [(row(5), 2), *((row(1), int(rng.integers(5))) for _ in range(rng.integers(3)))]
    exactly_one = [row(1) for _ in range(rng.integers(2))]
    return satl0.Formula(rest.clauses, exactly_one, 9, at_most=at_most, coloured=rest.coloured)


@needs_the_search
@pytest.mark.parametrize("seed", range(60))
def test_the_search_takes_any_formula_with_bounds(seed, tmp_path):
    from satl0.formats.write_dlx import write_dlx

    formula = formula_with_bounds(seed)
    expected = brute_force(formula)
    assert sorted(satl0.models(formula, method="search", no_confirm=True)) == sorted(expected)
    write_dlx(formula, file := io.BytesIO())
    assert satl0.count(read(file.getvalue().decode())).count == len(expected)


@needs_the_search
@pytest.mark.parametrize("jobs", [1, 3])
def test_known_numbers(jobs):
    known = {
        problems.line_sums(7, 2): 3_110_940,
        problems.dominating_queens(6, 3): 4,
        problems.triple_systems(7, 2): 120,
        problems.partridge(4): 0,
        problems.dlx(["3|a"], [["a"]] * 1000): comb(1000, 3),
        problems.dlx(["150|a"], [["a"]] * 300): comb(300, 150),
        problems.dlx(["0:500|a", "2|b"], [["a"]] * 200 + [["a", "b"]] * 5): 10 << 200,
    }
    for text, covers in known.items():
        counted = satl0.count(read(text), jobs=jobs, time=60)
        assert (counted.count, counted.complete) == (covers, True)


@needs_the_search
def test_threads_share_the_search_and_a_memo_that_is_too_small(monkeypatch):
    from satl0.cover import count as cover_count

    monkeypatch.setattr(cover_count, "MEMO_BYTES", 1 << 15)
    monkeypatch.setattr(cover_count, "_SLICE_WORK", 50_000)
    counted = satl0.count(read(problems.line_sums(6, 3)), jobs=4)
    assert (counted.count, counted.found_by) == (297_200, "search")


def test_a_multiplicity_is_a_number_or_a_pair_and_may_have_no_most():
    def count(value):
        return len(list(satl0.covers([["a"]] * 4, multiplicities={"a": value})))

    values = (2, (2, 3), [0, 1], (1, None), 0, 5, (3, 10**30))
    assert list(map(count, values)) == [6, 10, 5, 15, 1, 0, 5]


@pytest.mark.parametrize(
    ("multiplicities", "message"),
    [
        ({"a": (3, 2)}, "'a' has a least that is above its most"),
        ({"a": -1}, "whole number from 0"),
        ({"a": 1.5}, "whole number"),
        ({"a": True}, "whole number"),
        ({"a": None}, "whole number"),
        ({"a": "2:3"}, "pair of the least and the most"),
        ({"a": range(2, 4)}, "pair of the least and the most"),
        ({"typo": 2}, "'typo' has a multiplicity, but is no item"),
        ({"x": 2}, "secondary item 'x'"),
        ([("a", 2)], "must be a dict"),
    ],
)
def test_a_bad_multiplicity_is_refused(multiplicities, message):
    with pytest.raises(satl0.InputError, match=message):
        satl0.covers([["a", "x"], ["a"]], secondary=["x"], multiplicities=multiplicities)


def test_an_item_with_too_few_options_is_named():
    formula = read("3|a\na\na\n")
    assert "too few options have the primary item 'a'" in formula.warnings[0]
    core = satl0.solve(formula, core=True).core
    assert [constraint.item for constraint in core] == ["a"]


def test_a_sharp_item_is_no_comment():
    assert satl0.count(read("2|# 1:2|a\n# a\n# a\n#\n")).count == 3


def test_numbered_items_beside_the_bar_are_no_multiplicity():
    assert satl0.count(read("1 2 | 3\n1 3\n2\n2 3\n")).count == 1
    assert satl0.count(read("1,1 1,2 | x\n1,1 x\n")).count == 0


def test_the_output_speaks_of_items_and_their_multiplicities(tmp_path):
    (path := tmp_path / "f.dlx").write_text("3|a 0:2|b c | x\na b\na b\na b c\na b x\nc\n")
    lines = invoke("solve", path, "--core").stdout.splitlines()
    assert "c read as dlx: 3 primary items, 1 secondary item, 5 options" in lines
    assert {line for line in lines if line.startswith("c core item")} == {
        "c core item a is covered at least 3 times",
        "c core item b is covered at most 2 times",
    }
    (model := tmp_path / "model").write_text("v 1 -2 -3 -4 5 0\n")
    assert "item 'a' must be covered at least 3 times" in invoke("check", path, model).output


@needs_the_search
def test_a_list_stays_whole_when_cdcl_takes_over_from_a_lost_search(monkeypatch):
    from satl0.engines import search

    def lost(*_):
        while True:
            yield 0.01

    monkeypatch.setattr(search, "each_cover", lost)
    found = satl0.models(read(problems.line_sums(5, 2)), time=60)
    assert len(set(map(tuple, found))) == 2040 and found.complete


@needs_the_search
def test_the_search_counts_packings_and_coverings_too():
    rooks = [[("row", r), ("column", c)] for r in range(5) for c in range(5)]
    lines = {item for option in rooks for item in option}
    for bounds, covers in ((0, 1), 1546), ((1, None), 24_997_921):
        found = satl0.covers(rooks, multiplicities=dict.fromkeys(lines, bounds), jobs=1)
        assert next(found) is not None
        assert (found.count().count, found.count().found_by) == (covers, "search")
