"""Every conversion keeps the answer, the count and the numbers of the variables or options."""

import io
from itertools import pairwise

import numpy as np
import pytest

import satl0
from satl0.formats.export import export
from tests.bench.fakes import invoke
from tests.helpers import brute_force, random_dimacs, random_dlx


def converted(formula, stage):
    file = io.BytesIO()
    export(formula, stage, file)
    return satl0.read(io.BytesIO(file.getvalue()), format="dlx" if stage == "dlx" else "dimacs")


def assert_same_problem(source, result):
    """The models of `result` are the source's in their first variables, and count the same."""
    expected = brute_force(source)
    first = range(1, source.variables + 1)
    found = [model[: source.variables] for model in satl0.models(result, project=first)]
    assert sorted(found) == sorted(expected)
    shown = first if source.shown is None else source.shown
    distinct = len({tuple(model[variable - 1] for variable in shown) for model in expected})
    assert satl0.count(result).count == distinct * source.count_terms.multiplier


def random_assumptions(rng, formula):
    variables = rng.integers(1, formula.variables + 1, rng.choice([0, 0, 1, 2]))
    return (variables * rng.choice([-1, 1], len(variables))).tolist()


@pytest.mark.parametrize("seed", range(30))
def test_a_dimacs_file_is_the_same_problem_after_one_conversion_and_after_two(seed):
    rng = np.random.default_rng(seed)
    source = satl0.read(io.StringIO(random_dimacs(rng)))
    source = source.assuming(random_assumptions(rng, source))
    for stage, next_stage in (("cnf", "1in3"), ("1in3", "cnf")):
        assert_same_problem(source, result := converted(source, stage))
        assert_same_problem(source, converted(result, next_stage))


@pytest.mark.parametrize("seed", range(30))
def test_the_options_of_a_converted_formula_have_the_numbers_of_its_variables(seed):
    rng = np.random.default_rng(seed)
    source = satl0.read(io.StringIO(random_dimacs(rng, kinds=("",), comments=False)))
    source = source.assuming(random_assumptions(rng, source))
    assert_same_problem(source, converted(source, "dlx"))


@pytest.mark.parametrize("stage", ["cnf", "1in3", "dlx"])
@pytest.mark.parametrize("seed", range(15))
def test_a_dlx_file_is_the_same_problem_after_a_conversion(seed, stage):
    rng = np.random.default_rng(seed)
    source = satl0.read(io.StringIO(random_dlx(rng)), format="dlx")
    source = source.assuming(random_assumptions(rng, source))
    assert_same_problem(source, converted(source, stage))


def test_the_encoding_of_a_bound_adds_no_models(tmp_path):
    (tmp_path / "in").write_text("p cnf+ 9 1\n1 2 3 4 5 6 7 8 9 <= 2\n")
    invoke("convert", tmp_path / "in", "--to", "cnf", "-o", tmp_path / "out")
    assert "c s exact arb int 46\n" in invoke("count", tmp_path / "out").stdout


def test_an_option_without_a_primary_item_keeps_its_place(tmp_path):
    (tmp_path / "in.dlx").write_text("a | s\ns\na\n")
    assert invoke("convert", tmp_path / "in.dlx", "--to", "dlx").stdout == "a | s\ns\na\n"


def test_a_huge_header_sizes_no_dlx_file():
    with pytest.raises(satl0.InputError, match="occur in no constraint"):
        converted(satl0.Formula([[1]], variables=200_000_000), "dlx")


def test_a_converted_cover_is_still_counted_without_a_list():
    cells = [f"c{cell}" for cell in range(60)]
    options = [*cells, *map(" ".join, pairwise(cells)), "c0 once", "c59 once"]
    source = satl0.read(
        io.StringIO("\n".join([" ".join(cells) + " | once", *options])), format="dlx"
    )
    result = satl0.count(converted(source, "1in3"), time=20)
    assert (result.count, result.complete) == (satl0.count(source).count, True)
