import pickle
from dataclasses import replace

import numpy as np
import pytest

from satl0 import Formula, InputError
from satl0.cli.naming import read_as

MIXED = Formula([[10]], at_most=[([10, -20, 30], 2)], xor=[[20, -40]])


@pytest.mark.parametrize(
    "at_most",
    [3, None, "12", [[1, 2]], [[1, 2, 3]], ([1, 2], 1), {(1, 2): 1}, [([1], 1.5)], [([1], True)],
     [([0], 1)], [(["1"], 1)], [([2**40], 1)], [([1, 2], 1, [2, 3])]],
)  # fmt: skip
def test_bad_at_most_constraints_are_refused(at_most):
    with pytest.raises(InputError):
        Formula(at_most=at_most)


@pytest.mark.parametrize("xor", [3, [1, 2], [[0]], [[1.5]], [([1, 2], True)], {(1, 2): True}])
def test_bad_xors_are_refused(xor):
    with pytest.raises(InputError):
        Formula(xor=xor)


def test_any_collection_of_integers_will_do():
    at_most = iter([[np.array([10, -20, 30]), np.int64(2)]])
    assert Formula([[10]], at_most=at_most, xor=np.array([[20, -40]])) == MIXED


def test_bounds_and_kinds_tell_formulas_apart():
    assert replace(MIXED, at_most=[([10, -20, 30], 1)]) != MIXED
    assert Formula(xor=[[1, 2]]) != Formula([[1, 2]])


def test_copies_keep_every_constraint():
    assert pickle.loads(pickle.dumps(MIXED)) == MIXED
    assert replace(MIXED, clauses=[]) == Formula(at_most=[([10, -20, 30], 2)], xor=[[20, -40]])
    assert MIXED.dense == Formula([[1]], at_most=[([1, -2, 3], 2)], xor=[[2, -4]])


def test_they_are_shown_where_they_occur():
    assert repr(MIXED).endswith("at_most=[([10, -20, 30], 2)], xor=[[20, -40]])")
    assert (
        repr(Formula([[1]])) == "Formula(clauses=[[1]], exactly_one=[], variables=1, warnings=())"
    )
    assert repr(Formula(at_most=[([1, 2], 1)] * 99)).endswith("at_most=<99 rows>)")
    assert "1 at-most constraint, 1 OR clause, 1 XOR constraint" in read_as(MIXED, None)
