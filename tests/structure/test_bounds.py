"""The bounds behind CardEnc's encodings, and what a damaged encoding is taken for."""

import pytest
from pysat.card import CardEnc, EncType
from pysat.formula import IDPool

from satl0 import Formula
from satl0.base import kernels
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import finish
from satl0.schedule.lifting import is_proved
from satl0.structure.bounds.decoding import decode
from satl0.structure.bounds.runs import KERNEL
from satl0.structure.bounds.suspects import find_suspects
from scripts.fuzz_encodings import fuzz, has_model
from scripts.rosters import COUNTING_ENCODINGS

pytestmark = pytest.mark.skipif(not kernels.is_built(KERNEL), reason="it needs the kernel")

EVERY_ENCODING = [*COUNTING_ENCODINGS, "ladder", "bitwise"]


def decoding_of(clauses, **others):
    suspects = find_suspects(Formula(clauses, **others))
    return suspects and finish(decode(suspects), NEVER)


def bounds_in(clauses, **others):
    decoding = decoding_of(clauses, **others)
    assert not decoding or is_proved(decoding, NEVER)
    return decoding.derived.at_most if decoding else []


def not_all_equal(literals):
    """So that each literal is needed in both signs, as in any formula of interest."""
    return [list(literals), [-x for x in literals]]


def at_most(literals, bound, encoding, **how):
    return CardEnc.atmost(literals, bound, encoding=getattr(EncType, encoding), **how).clauses


@pytest.mark.parametrize("encoding", EVERY_ENCODING)
def test_every_bound_is_found_and_proved(encoding):
    for width in (*range(3, 13), 17, 40):
        bounds = range(1, width - 1, 1 + width // 9) if encoding in COUNTING_ENCODINGS else [1]
        for bound in bounds:
            literals = [x if (x + bound) % 3 else -x for x in range(1, width + 1)]
            clauses = at_most(literals, bound, encoding) + not_all_equal(literals)
            assert bounds_in(clauses) == [(literals, bound)]
            assert decoding_of(clauses).derived.clauses == not_all_equal(literals)


@pytest.mark.parametrize("encoding", COUNTING_ENCODINGS)
def test_equals_is_two_bounds_even_if_its_literals_occur_nowhere_else(encoding):
    literals = list(range(1, 21))
    clauses = CardEnc.equals(literals, 7, encoding=getattr(EncType, encoding)).clauses
    assert bounds_in(clauses) == [([-x for x in literals], 13), (literals, 7)]


@pytest.mark.parametrize("encoding", EVERY_ENCODING)
def test_exactly_one_reaches_the_engines_as_such(encoding):
    clauses = CardEnc.equals([1, 2, 3, 4, 5], 1, encoding=getattr(EncType, encoding)).clauses
    assert decoding_of(clauses).formula.exactly_one == [[1, 2, 3, 4, 5]]


@pytest.mark.parametrize("encoding", COUNTING_ENCODINGS)
@pytest.mark.parametrize("first", [1, 10**8])
def test_inputs_may_be_numbered_between_the_auxiliaries(encoding, first):
    pool, clauses, rows = IDPool(start_from=first), [], []
    for names in "abcdef", "defghij", "akblcm":
        rows.append([pool.id(name) for name in names])
        clauses += at_most(rows[-1], 2, encoding, vpool=pool)
    clauses.append([pool.id(name) for name in "abcdefghijklm"])
    assert bounds_in(clauses) == [(sorted(row), 2) for row in rows]


@pytest.mark.parametrize("encoding", EVERY_ENCODING)
@pytest.mark.parametrize("switch", [9, -9, 500])
def test_a_rule_counts_only_while_its_switch_is_on(encoding, switch):
    literals = list(range(1, 9))
    rule = at_most(literals, 1, encoding, top_id=9)
    for guarded in [[*c, -switch] for c in rule], [[-switch, *c] for c in rule]:
        clauses = guarded + not_all_equal(literals)
        assert bounds_in([*clauses, [switch]]) == [(literals, 1)]
        assert bounds_in([*clauses, [-switch]]) == bounds_in(clauses) == []


def test_a_totalizer_may_get_its_bound_from_an_assumption():
    literals = list(range(1, 13))
    *counters, bound = at_most(literals, 4, "totalizer")
    assert bounds_in([*counters, *not_all_equal(literals), bound]) == [(literals, 4)]


@pytest.mark.parametrize("encoding", COUNTING_ENCODINGS)
def test_no_missing_clause_goes_unnoticed(encoding):
    literals = list(range(1, 8))
    whole, weaker = at_most(literals, 3, encoding), 0
    for missing in range(len(whole)):
        clauses = whole[:missing] + whole[missing + 1 :]
        if has_model(Formula(clauses), [], [([-x for x in literals], 3)]):
            weaker += 1
            assert (literals, 3) not in bounds_in(clauses + not_all_equal(literals))
    assert weaker > 10


def test_an_encoding_whose_auxiliary_is_used_elsewhere_stays_and_hides_no_other():
    first, second = list(range(1, 9)), list(range(3, 11))
    clauses = at_most(first, 3, "seqcounter", top_id=10)
    clauses += at_most(second, 2, "totalizer", top_id=100) + not_all_equal(range(1, 11))
    assert bounds_in([*clauses, [15, 1]]) == bounds_in(clauses, xor=[[15, 1]]) == [(second, 2)]


def test_damaged_encodings_never_give_a_wrong_finding():
    outcomes = fuzz(700, seed=0)
    assert outcomes["bounds"] > 300
    assert min(outcomes["SATISFIABLE"], outcomes["UNSATISFIABLE"]) > 20
