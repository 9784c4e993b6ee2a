import pytest

import satl0
from satl0.learning.members import Member


@pytest.mark.parametrize(
    ("clauses", "exactly_one", "stored"),
    [
        ([[1, -2, 3]], [], "dec3fc27e07979553122e42c"),
        ([], [[1, -2, 3]], "82f55cd023d5d76076ec5296"),
        ([[1, 2], [-3]], [[1, -2, 3]], "6b2378b46ba31586b8dccf3b"),
    ],
)
def test_a_digest_is_the_one_that_the_first_release_stored(clauses, exactly_one, stored):
    assert Member("a", satl0.Formula(clauses, exactly_one)).digest == stored
