from itertools import combinations

import numpy as np
import pytest

from satl0 import Formula
from satl0.base import kernels
from satl0.cover.form import to_cover
from satl0.schedule.task import Task
from satl0.structure import direct_groups
from tests.helpers import brute_force, random_formula


def options_of(cover):
    entries = list(zip(cover.item.tolist(), cover.colour.tolist(), strict=True))
    return [entries[a:b] for a, b in zip(cover.starts[:-1], cover.starts[1:], strict=True)]


def all_covers(cover):
    options = options_of(cover)

    def extend(taken, chosen):
        item = next((i for i in range(cover.primary) if i not in taken), None)
        if item is None:
            yield chosen
        for number, option in enumerate(options):
            if (item, 0) in option and all(i not in taken or 0 != c == taken[i] for i, c in option):
                yield from extend(taken | dict(option), [*chosen, number])

    return list(extend({}, []))


def assert_one_to_one(formula, form):
    cover = form.cover
    assert (cover.starts.dtype, cover.item.dtype) == (np.int64, np.int32)
    assert cover.colour.dtype == form.variable.dtype == np.int32
    for option in options_of(cover):
        items = [item for item, _ in option]
        assert len(set(items)) == len(items) and min(items) < cover.primary
        assert all(item < cover.items and (item >= cover.primary or not c) for item, c in option)
    used = set(formula.used.tolist())
    models = {tuple(x for x in model if x in used) for model in brute_force(formula)}
    found = [tuple(form.true_variables(chosen).tolist()) for chosen in all_covers(cover)]
    assert sorted(found) == sorted(models)


@pytest.mark.parametrize("widest", [2, 3, 5])
def test_covers_are_the_models_one_to_one(widest):
    rng, compared = np.random.default_rng(widest), 0
    for _ in range(150):
        formula = random_formula(rng, 6, 6, 2, widest, at_most=2, coloured=2)
        if (form := Task(formula).cover) and form.cover.multiplicities is None:
            assert_one_to_one(formula, form)
            compared += 1
    assert compared > 100


def test_rows_that_overlap_a_lot_keep_their_models():
    rng = np.random.default_rng(0)

    def rows(most, widest):
        widths = rng.integers(2, widest + 1, rng.integers(most + 1))
        return [rng.choice(6, width, replace=rng.random() < 0.1) + 1 for width in widths]

    for _ in range(200):
        clauses = rows(3, 4) + [-row for row in rows(12, 2)]
        formula = Formula(clauses, rows(2, 4), at_most=[(row, 1) for row in rows(3, 4)])
        assert_one_to_one(formula, to_cover(formula))
        assert_one_to_one(formula, Task(formula).cover)


def test_an_exact_cover_problem_stays_as_it_is():
    form = to_cover(
        Formula([], [[2, 4], [4, 7, 9]], at_most=[([2, 7], 1)], coloured=[([2, 9], [5, 0])])
    )
    assert (form.cover.primary, form.cover.items, form.variable.tolist()) == (2, 4, [2, 4, 7, 9])
    assert options_of(form.cover) == [
        [(0, 0), (2, 0), (3, 5)],
        [(0, 0), (1, 0)],
        [(1, 0), (2, 0)],
        [(1, 0), (3, 0)],
    ]


def test_implied_rows_make_no_items():
    formula = Formula(
        [[3, 2, 1], [-1, -3], [1, 2, 3, 4], [4, 5, 6]],
        [[1, 2, 3], [2, 1, 3]],
        at_most=[([1, 2], 1), ([6, 5, 4], 1), ([1, 4], 1), ([1, 4, 5], 1), ([5, 4, 1], 1)],
    )
    cover = to_cover(formula).cover
    assert (cover.primary, cover.items, cover.options) == (2, 3, 6)


@pytest.mark.skipif(not kernels.is_built(direct_groups.KERNEL), reason="needs the kernel")
def test_a_latin_square_in_plain_cnf_gets_its_lines_as_items():
    cube = np.arange(1, 126).reshape(5, 5, 5)
    lines = [line for axis in range(3) for line in np.moveaxis(cube, axis, 2).reshape(-1, 5)]
    pairs = [pair for line in lines for pair in combinations(-line, 2)]
    cover = Task(Formula(lines[:25] + pairs)).cover.cover
    assert (cover.primary, cover.items, cover.options, len(cover.item)) == (25, 75, 125, 375)


def test_a_false_variable_has_no_option():
    form = to_cover(Formula([[-2]], [[1, 2, 3]]))
    assert (form.cover.items, form.variable.tolist()) == (1, [1, 3])


@pytest.mark.parametrize(
    "formula",
    [Formula(xor=[[1, 2, 3]]), Formula(at_most=[([1, 1, 3, 4], 2)]), Formula([range(1, 5000)])],
)
def test_some_formulas_have_no_cover_form(formula):
    assert to_cover(formula) is None


def test_clauses_that_stated_rows_imply_leave_the_structured_formula():
    pairs = [[-1, -2], [-3, -1]]
    formula = Formula(
        [*pairs, [3, 2, 1], [1, 2, 3, 4], [1, 2, 3, 9], [-1, -4]], [[1, 2, 3], [4, 5]]
    )
    assert Task(formula).structure.with_exactly_one.clauses == [[1, 2, 3, 9], [-1, -4]]
