from itertools import product

import numpy as np
from numpy.random import default_rng

from satl0.checker.short_clauses import KeySet, key_of, keys_of, short_clauses
from satl0.formula.limits import MAX_VARIABLES
from satl0.formula.rows import Rows

LITERALS = [sign * v for v in (1, 2, 3, 4, MAX_VARIABLES - 1, MAX_VARIABLES) for sign in (1, -1)]


def test_every_way_to_ask_finds_just_the_short_clauses():
    rng = default_rng(0)
    for count in range(0, 120, 3):
        clauses = [rng.choice(LITERALS, rng.integers(5)).tolist() for _ in range(count)]
        is_short, keys = short_clauses(Rows.of(clauses))
        assert is_short.tolist() == [len(set(clause)) in (1, 2) for clause in clauses]

        asked, known = rng.choice(LITERALS, rng.choice([0, 1, 5, 40])), KeySet(keys)
        pairs = list(product(asked.tolist(), repeat=2))
        stated = set(map(frozenset, clauses))
        expected = [set(pair) in stated for pair in pairs]
        assert [key_of(*sorted(pair)) in known for pair in pairs] == expected
        assert known.has_each(keys_of(asked[:, None], asked).ravel()).tolist() == expected
        table, place = known.table_of(asked)
        assert table[np.ix_(place, place)].ravel().tolist() == expected
