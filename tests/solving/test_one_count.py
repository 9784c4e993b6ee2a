"""Every way to count a problem gives the same number."""

import io
import json

import numpy as np
import pytest

import satl0
from tests.bench.fakes import invoke
from tests.helpers import brute_force, random_dimacs, random_dlx


def counts(path, project=None, assume=()):
    """By listing, by a list's own count, and by `solve`. Generators can be read only once."""
    formula = satl0.read(path)

    def options():
        once = iter(project) if isinstance(project, list) else project
        return {"project": once, "assume": iter(assume)}

    stream = satl0.models(formula, **options())
    yield stream.count().count
    yield len(list(stream))
    yield stream.count().count
    yield len(satl0.solve(formula, models="all", **options()).models)


def distinct(models, variables):
    return len({tuple(model[variable - 1] for variable in variables) for model in models})


@pytest.mark.parametrize("seed", range(40))
def test_a_formula_has_one_count_for_each_projection(seed, tmp_path):
    rng = np.random.default_rng(seed)
    (path := tmp_path / "f.cnf").write_text(random_dimacs(rng))
    formula = satl0.read(path)
    everything = list(range(1, formula.variables + 1))
    assume = [int(rng.choice(everything) * rng.choice([-1, 1]))] if seed % 2 else []
    models = brute_force(formula.assuming(assume))
    assert set(counts(path, None, assume)) == {len(models)}

    chosen = [variable for variable in everything if rng.random() < 0.5]
    assert set(counts(path, chosen, assume)) == {distinct(models, chosen)}
    multiplier = formula.count_terms.multiplier
    if multiplier == 1:
        assert satl0.count(formula, project=chosen, assume=assume).count == distinct(models, chosen)

    own = distinct(models, everything if formula.shown is None else formula.shown)
    if formula.shown is not None:
        assert set(counts(path, "file", assume)) == {own}
    output = invoke("count", path, "--json", *(f"--assume={x}" for x in assume)).stdout
    assert json.loads(output)["count"] == own * multiplier
    assert satl0.count(formula, assume=assume).count == own * multiplier


@pytest.mark.parametrize("seed", range(20))
def test_a_cover_problem_has_one_count_as_a_file_and_as_options(seed, tmp_path):
    (path := tmp_path / "f.dlx").write_text(text := random_dlx(np.random.default_rng(seed)))
    items, *options = text.splitlines()
    primary, secondary = (half.split() for half in items.split("|"))
    stream = satl0.covers(map(str.split, options), primary=primary, secondary=secondary)
    found = {stream.count().count, len(list(stream)), satl0.count(satl0.read(path)).count}
    assert found | set(counts(path)) == {len(brute_force(satl0.read(path)))}


@pytest.mark.parametrize("seed", range(40))
def test_hidden_variables_of_a_cover_add_no_models(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(1, 9, (3, 3)) * rng.choice([-1, 1, 1], (3, 3))
    formula, shown = satl0.Formula(exactly_one=rows), np.unique(np.abs(rows))
    shown = shown[rng.random(len(shown)) < 0.7].tolist()
    expected = distinct(brute_force(formula), shown)
    assert satl0.count(formula, project=shown).count == expected
    assert len(list(satl0.models(formula, project=shown))) == expected


def test_a_list_counts_what_it_lists_whatever_the_file_shows():
    formula = satl0.read(io.StringIO("p cnf 4 1\nc ind 2 3 0\n1 4 0\n"))
    for project, expected in ((None, 12), ("file", 4)):
        stream = satl0.models(formula, project=project)
        assert len(list(stream)) == stream.count().count == expected


def test_covers_are_not_counted_as_clauses():
    with pytest.raises(satl0.InputError, match=r"their own \.count\(\)"):
        satl0.count(satl0.covers([["a", "b"], ["a"], ["b"]]))
