from math import factorial

import numpy as np
import pytest
from numpy.random import default_rng

import satl0
from satl0.formula.covering import cover_formula
from satl0.solving.counts import tally as counting
from tests.helpers import brute_force, random_formula
from tests.solving.test_streaming import ENDLESS, permutations, queens


@pytest.mark.parametrize("seed", range(16))
def test_counts_are_those_of_brute_force(seed):
    formula = random_formula(default_rng(seed), clauses=3 * (seed % 4 == 0), exactly_one=3)
    counted = satl0.count(formula)
    assert (counted.count, counted.complete) == (len(brute_force(formula)), True)


def test_known_numbers():
    options, diagonals = queens(8)
    counted = satl0.count(cover_formula(options, secondary=diagonals))
    assert (counted.count, counted.found_by) == (92, "search")
    assert satl0.count(cover_formula(permutations(13))).count == factorial(13)
    assert satl0.count(cover_formula(permutations(6)), assume=[1, -8]).count == 120 - 24


def test_counts_are_those_of_xcover():
    xcover = pytest.importorskip("xcover")
    options, diagonals = queens(7)
    rng = default_rng(0)
    for _ in range(5):
        kept = [items for items in options.values() if rng.random() < 0.9]
        secondary = sorted(diagonals & {item for items in kept for item in items})
        expected = sum(1 for _ in xcover.covers(kept, secondary=secondary))
        assert satl0.count(cover_formula(kept, secondary=secondary)).count == expected


def test_unused_variables_multiply_beyond_what_python_prints():
    counted = satl0.count(satl0.Formula([[1, 2]], variables=20_002))
    assert counted.count == 3 << 20_000 and len(counted.digits) == 6022
    assert int(counted.digits[-50:]) == counted.count % 10**50 and counted.digits in repr(counted)


def test_a_count_with_no_time_is_unknown():
    assert satl0.count(ENDLESS, time=0).status == "UNKNOWN"


@pytest.mark.parametrize("size", [3, 6])
def test_a_search_that_sees_no_cover_hands_over_to_listing_and_back(size, monkeypatch):
    by_search = counting.Tally._by_search
    monkeypatch.setattr(
        counting.Tally, "_by_search", lambda self, patience=None: not patience and by_search(self)
    )
    counted = satl0.count(cover_formula(permutations(size)))
    assert (counted.count, counted.complete) == (factorial(size), True)


def test_a_stream_counts_what_it_would_list():
    assert satl0.covers([[1, 2], [3, 4], [1, 3], [2, 4]]).count().count == 2
    assert satl0.models([[1, 2, 3]], assume=iter([-1]), project=iter([2])).count().count == 2


SQUARE = np.arange(1, 197).reshape(14, 14).tolist()
PERMUTATIONS = SQUARE + np.transpose(SQUARE).tolist()
SPARE = range(197, 287)
# Keywords of the formula, keywords of the count, and the factor by which they multiply it.
HARMLESS = {
    "units": ({"clauses": [[v if v % 2 else -v] for v in SPARE]}, {}, 1),
    "a bound of 0": ({"at_most": [(SPARE, 0)]}, {}, 1),
    "assumptions": ({"variables": 286}, {"assume": [-v for v in SPARE]}, 1),
    "a forced chain": ({"clauses": [[197], *([-v, v + 1] for v in SPARE)]}, {}, 1),
    "met clauses": ({"clauses": [[287], *([287, v, -1] for v in SPARE)]}, {}, 2**90),
    "unused variables": ({"variables": 286}, {}, 2**90),
    "an idle bound": ({"at_most": [(SPARE, 90)]}, {}, 2**90),
    "a spare group": ({"at_most": [(SPARE, 1)]}, {}, 91),
    "separate clauses": ({"clauses": np.reshape(SPARE, (30, 3)).tolist()}, {}, 7**30),
    "hidden units": ({"clauses": [[v] for v in SPARE]}, {"project": range(1, 197)}, 1),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_addition_leaves_a_cover_to_the_search(name):
    pytest.importorskip("satl0.cover.tree_kernel", reason="no compiler")
    addition, options, factor = HARMLESS[name]
    found = satl0.count(satl0.Formula(exactly_one=PERMUTATIONS, **addition), time=60, **options)
    assert (found.count, found.complete) == (factor * factorial(14), True)


def test_options_with_only_secondary_items_leave_a_cover_to_the_search(tmp_path):
    pytest.importorskip("satl0.cover.tree_kernel", reason="no compiler")
    secondary = [f"s{k}" for k in range(90)]
    items = [*(f"{side}{k}" for side in "rc" for k in range(14)), "|", *secondary]
    options = [*(f"r{r} c{c}" for r in range(14) for c in range(14)), *secondary]
    (path := tmp_path / "p.dlx").write_text("\n".join([" ".join(items), *options, ""]))
    found = satl0.count(satl0.read(path), time=60)
    assert (found.count, found.complete) == (factorial(14), True)


def test_a_hidden_variable_that_is_free_does_not_count():
    formula = satl0.Formula([[5]], [[1, 2], [3, 4]])
    counts = [satl0.count(formula, project=shown).count for shown in ([1, 2, 3, 4], [1, 2, 5])]
    assert counts == [4, 2]
    assert len(list(satl0.models(formula, project=[1, 2, 3, 4]))) == 4
