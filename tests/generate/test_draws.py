import numpy as np
import pytest
from numpy.random import default_rng

from satl0.generate import draws


@pytest.mark.parametrize("size, width", [(1, 1), (3, 3), (50, 3), (9, 7), (40, 40), (500, 33)])
def test_each_pick_counts_among_the_members_that_are_left(size, width):
    rng, left = default_rng(size), [list(range(size)) for _ in range(20)]
    ranks = np.array([rng.integers(size - taken, size=20) for taken in range(width)]).T
    wanted = [[pool.pop(rank) for rank in row] for pool, row in zip(left, ranks, strict=True)]
    assert draws.independent(np.arange(size), 20, width, default_rng(size)).tolist() == wanted


@pytest.mark.parametrize("draw", [draws.independent, draws.regular])
def test_wide_rows_sort_little_more_than_themselves(draw, monkeypatch):
    sort, budget = np.sort, [20 * 3 * 10_000]

    def counted(table, **options):
        budget[0] -= table.size
        assert budget[0] >= 0
        return sort(table, **options)

    monkeypatch.setattr(np, "sort", counted)
    table = draw(np.arange(12_000), 3, 10_000, default_rng(0))
    assert [len(set(row)) for row in table.tolist()] == [10_000] * 3


@pytest.mark.parametrize(
    "size, rows, width", [(17, 5, 17), (30, 41, 29), (100, 2, 20), (50, 0, 20)]
)
def test_wide_regular_rows_are_distinct_and_even(size, rows, width):
    table = draws.regular(np.arange(size), rows, width, default_rng(0))
    assert [len(set(row)) for row in table.tolist()] == [width] * rows
    assert np.ptp(np.bincount(table.ravel(), minlength=size)) <= 1
