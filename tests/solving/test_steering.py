"""A setter steers `covers` by a seed, and by options that every cover must hold."""

from itertools import product

import numpy as np
import pytest

import satl0
from satl0.engines.table import ENGINES
from satl0.runtime.deadline import NEVER
from satl0.schedule.race import race
from satl0.schedule.task import Task
from tests.helpers import planted_3sat, satisfies
from tests.solving.test_streaming import permutations, queens

SUDOKU = {
    (r, c, d): [("cell", r, c), ("row", r, d), ("column", c, d), ("box", r // 3, c // 3, d)]
    for r, c, d in product(range(9), repeat=3)
}


def first(options, **keywords):
    return tuple(next(satl0.covers(options, **keywords)))


def test_each_seed_has_a_first_cover_of_its_own():
    grids = [first(SUDOKU, seed=seed) for seed in range(12)]
    assert len(set(grids)) == 12
    assert grids == [first(SUDOKU, seed=seed, jobs=1) for seed in range(12)]
    assert all(list(grid) == sorted(grid) for grid in grids)  # in the options' own order
    assert len({grid[0] for grid in grids}) > 3  # not only the last cells vary


def test_any_cover_can_come_first():
    assert len({first(permutations(3), seed=seed) for seed in range(80)}) == 6
    with_pairs = {"multiplicities": {"a": (1, 2)}}
    assert len({first([["a"]] * 4, seed=seed, **with_pairs) for seed in range(40)}) > 3


def test_a_generator_serves_as_a_seed():
    one, other = np.random.default_rng(5), np.random.default_rng(5)
    grids = [first(SUDOKU, seed=rng) for rng in (one, other, one)]
    assert grids[0] == grids[1] != grids[2]


def test_a_seed_changes_the_order_and_not_the_covers():
    options, diagonals = queens(6)
    plain = sorted(satl0.covers(options, secondary=diagonals))
    shuffled = satl0.covers(options, secondary=diagonals, seed=1)
    assert sorted(shuffled) == plain and shuffled.count().count == len(plain) == 4


def test_a_repeatable_race_with_cdcl_has_one_outcome():
    formula, _ = planted_3sat(300, 1290, seed=3)
    engines = [ENGINES["cdcl"], ENGINES["parity"]]
    models = []
    for cores in (1, 2):
        finding = race(Task(formula, 0, NEVER, cores=cores, repeatable=True), engines)
        true = set(finding.evidence.true_variables.tolist())
        models.append([v if v in true else -v for v in range(1, 301)])
    assert models[0] == models[1] and satisfies(formula, models[0])


@pytest.mark.parametrize("seed", [None, 4])
def test_assumed_options_are_in_every_cover(seed):
    options, diagonals = queens(7)
    everything = list(satl0.covers(options, secondary=diagonals))
    for held in ([], [(0, 1)], [(0, 1), (1, 3), (0, 1)], [(0, 0), (1, 1)]):
        found = satl0.covers(options, secondary=diagonals, assume=iter(held), seed=seed)
        expected = sorted(cover for cover in everything if set(held) <= set(cover))
        assert sorted(found) == expected and found.complete
        assert found.count().count == len(expected)


def test_options_in_a_list_are_assumed_by_their_indices_from_zero():
    assert list(satl0.covers(permutations(2), assume=[0])) == [[0, 3]]
    assert list(satl0.covers(permutations(2), assume=np.array([1]))) == [[1, 2]]


@pytest.mark.parametrize(
    ("options", "assume", "message"),
    [
        ({"one": ["a"]}, ["two"], "cannot assume 'two'"),
        ({"one": ["a"]}, "one", "must be a list"),
        ({(0, 1): ["a"]}, (0, 1), "put it in a list"),
        ([["a"], ["a"]], [2], "cannot assume 2"),
        ([["a"], ["a"]], [-1], "cannot assume -1"),
        ([["a"], ["a"]], [True, False], "cannot assume True"),
        ([["a"], ["a"]], [["a"]], "hashable"),
    ],
)
def test_an_assumption_that_names_no_option_is_refused_at_once(options, assume, message):
    with pytest.raises(satl0.InputError, match=message):
        satl0.covers(options, assume=assume)
