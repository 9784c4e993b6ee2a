import numpy as np
import pytest
from numpy.random import default_rng

from satl0.structure.forests import spanning_forest, weight_across

NODES = 30


def random_links(seed):
    first, second = default_rng(seed).integers(NODES, size=(2, 20 + 2 * seed))
    return first[first != second], second[first != second]


def parts(first, second):
    """A label for each node's connected part."""
    labels = np.arange(NODES)
    for a, b in zip(first, second, strict=True):
        labels[labels == labels[a]] = labels[b]
    return labels


@pytest.mark.parametrize("seed", range(12))
def test_a_link_is_in_the_forest_unless_earlier_ones_connect_its_ends(seed):
    first, second = random_links(seed)
    is_in_forest, roots = spanning_forest(NODES, first, second)
    for link, is_in in enumerate(is_in_forest):
        before = parts(first[:link], second[:link])
        assert is_in == (before[first[link]] != before[second[link]])
    labels = parts(first, second)
    assert np.array_equal(roots[:, None] == roots, labels[:, None] == labels)


@pytest.mark.parametrize("seed", range(12))
def test_the_weight_across_is_that_between_the_two_parts(seed):
    first, second = random_links(seed)
    weights = default_rng(seed).integers(-5, 6, len(first))
    is_in_forest, _ = spanning_forest(NODES, first, second)
    forest, expected = np.flatnonzero(is_in_forest), []
    for link in forest:
        labels = parts(first[forest[forest != link]], second[forest[forest != link]])
        expected.append(weights[labels[first] != labels[second]].sum())
    assert weight_across(NODES, first, second, is_in_forest, weights).tolist() == expected
