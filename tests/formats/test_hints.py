from satl0 import Formula
from satl0.formats.hints import hints


def test_only_positive_clauses_with_no_mode_suggest_one_in_three():
    positive = [[1, 2, 3], [2, 3, 4]]
    assert "--mode 1in3" in hints(Formula(positive), None)[0]
    assert hints(Formula(positive), "cnf") == []
    for other in (Formula(), Formula([[1, -2]]), Formula(exactly_one=positive)):
        assert hints(other, None) == []
