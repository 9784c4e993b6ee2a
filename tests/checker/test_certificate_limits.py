import tracemalloc
from itertools import combinations, product

import pytest
from numpy.random import default_rng

from satl0 import Formula, InputError
from satl0.checker.certificate import certificate_error
from satl0.proof.certificate import Certificate
from tests.helpers import TOO_DEEP_JSON

ODD_CYCLE = Formula(exactly_one=[[1, 2], [2, 3], [3, 1]])
PARITY = {"literal": 0, "modulus": 2, "sum": [[1, [1, 2]], [1, [2, 3]], [1, [3, 1]]]}


@pytest.mark.parametrize(
    "steps",
    [
        [PARITY | {"modulus": 10**4200}],
        [PARITY | {"sum": [[10**4200 + 1, row] for _, row in PARITY["sum"]]}],
        [PARITY | {"literal": 1}] * 1000 + [PARITY],
    ],
)
def test_a_costly_certificate_is_refused_with_the_limit(steps):
    assert "the limit of" in certificate_error(ODD_CYCLE, Certificate(steps))


@pytest.mark.parametrize(
    "change",
    [
        {"literal": False},
        {"modulus": -2},
        {"sum": [[True, row] for _, row in PARITY["sum"]]},
        {"sum": [[1, [True, 2]], *PARITY["sum"][1:]]},
        {"clause": "12"},
        {"exactly_one": {}},
    ],
    ids=str,
)
def test_only_integers_make_a_step(change):
    assert certificate_error(ODD_CYCLE, Certificate([PARITY | change])) == "step 1 is malformed"


@pytest.mark.parametrize(
    "text",
    [
        '{"format_version": 1, "steps": ' + TOO_DEEP_JSON + "}",
        '{"format_version": 0, "steps": []}',
        '{"format_version": true, "steps": []}',
        '{"format_version": 1, "steps": "none"}',
    ],
    ids=["deep", "version 0", "version true", "steps as text"],
)
def test_damaged_text_is_named(text):
    with pytest.raises(InputError, match="p is a damaged certificate"):
        Certificate.parse(text, "p")


def test_a_sum_is_accepted_exactly_when_no_assignment_meets_it():
    rng, rows, verdicts = default_rng(0), [[1, 2, -3], [3, 4], [-1, 5, 4], [2, -5]], set()
    for _ in range(300):
        modulus = int(rng.integers(2, 40))
        terms = [[int(rng.integers(-40, 40)), row] for row in rows[: rng.integers(2, 5)]]
        terms.append([int(rng.integers(-40, 40)), [-1, -2]])
        met = any(
            sum(m * (sum(x[abs(v) - 1] == (v > 0) for v in row) - 1) for m, row in terms) % modulus
            == 0
            for x in product((False, True), repeat=5)
        )
        step = {"literal": 0, "modulus": modulus, "sum": terms}
        formula = Formula(exactly_one=[*rows, [-1, -2]])
        assert (certificate_error(formula, Certificate([step])) is None) == (not met)
        verdicts.add(met)
    assert verdicts == {False, True}


def test_a_repeated_literal_does_not_spell_out_a_constraint():
    formula = Formula([[1, 2], [-1, -2]])
    step = {"literal": 0, "modulus": 2, "sum": [[2, [1, 2]], [1, [1, 1, 2, 2]]]}
    assert (
        certificate_error(formula, Certificate([step])) == "step 1 does not follow from the formula"
    )


WIDE = list(range(1, 20_001))


def encoded(literals, bound, assumed, clauses=()):
    step = {"literals": literals, "bound": bound, "assumed": assumed, "clauses": list(clauses)}
    return {"rule": "encoded_at_most", **step}


@pytest.mark.parametrize(
    "step",
    [
        encoded([1, 2], 500_000_000, 500_000_000),
        encoded([1, 2], 2**62, 2**62 + 1),
        encoded(WIDE, 1, 1),
        encoded(WIDE, len(WIDE) - 2, len(WIDE) - 1),
        {"rule": "counting", "rows": [[1, [-1] * 9000, 8998]]},
        {"rule": "parity", "counts": [[[1, 2], 2**62]]},
    ],
    ids=["bound", "largest bound", "one of many", "all but one", "long implied clauses", "count"],
)
def test_the_numbers_in_a_step_take_no_memory(step):
    tracemalloc.start()
    try:
        error = certificate_error(Formula([[1]]), Certificate([step]))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert error and peak < 50e6


@pytest.mark.parametrize(("bound", "assumed"), [(4, 5), (10, 11), (2, 2), (13, 13)])
def test_every_one_of_many_choices_is_tried(bound, assumed):
    row = list(range(1, 17))
    clauses = [list(chosen) for chosen in combinations([-x for x in row], bound + 1)]

    def follows(kept):
        # Each literal of a clause gets its turn to be implied.
        turned = [c[k:] + c[:k] for c in kept for k in range(len(c) if assumed == bound else 1)]
        step = encoded(row, bound, assumed, turned)
        return "step 1" not in certificate_error(Formula(clauses), Certificate([step]))

    assert follows(clauses)
    assert not follows(clauses[1:]) and not follows(clauses[:-1])
