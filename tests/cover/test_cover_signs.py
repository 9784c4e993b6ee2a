import satl0
from satl0 import Formula
from satl0.cover.form import to_cover
from tests.helpers import brute_force


def test_negating_variables_does_not_change_the_cover():
    rows = [[1, 2, 3], [3, 4, 5], [1, 5, 6]]
    negated = Formula(exactly_one=[[-x if x % 2 else x for x in row] for row in rows])
    plain, form = to_cover(Formula(exactly_one=rows)), to_cover(negated)
    assert (form.cover.items, form.cover.options) == (plain.cover.items, plain.cover.options)
    assert sorted(satl0.models(negated, method="search")) == sorted(brute_force(negated))
