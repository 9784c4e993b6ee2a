"""The rule `encoded_at_most` derives that at most `bound` of some distinct `literals` are true.

The `clauses` must be facts. For each way to make `assumed` of the literals true, one pass of unit
propagation goes through them, as `checker/cases.py` defines it. If `assumed` is the bound plus 1,
each pass must give a conflict. If it equals the bound, each pass must give a conflict or make every
other literal false, unless that is proven already. There may be at most `MOST_CASES` such ways.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import comb

from satl0.base.stored_fields import require
from satl0.checker.cases import MOST_CASES, Batch, batches, known_clauses, propagate
from satl0.checker.facts import Facts, ensure, integer, literals_in
from satl0.proof.steps import EncodedAtMostStep


def apply(facts: Facts, step: EncodedAtMostStep) -> None:
    row, bound = literals_in(step["literals"]), integer(step["bound"])
    assumed = integer(step["assumed"])
    require(0 <= bound <= assumed <= bound + 1 and len(set(row)) == len(row), "it is no group")
    require(min(assumed, len(row) - assumed) <= MOST_CASES.bit_length(), "too many cases")
    require(comb(len(row), assumed) <= MOST_CASES, "too many cases")
    clauses = known_clauses(facts, step["clauses"])
    for given, every_case in _choices(row, assumed):
        masks, conflicts = propagate(facts, clauses, given.copy(), every_case)
        if assumed == bound:
            still_open = (x for x in row if not facts.is_proven(-x))
            ensure(all(conflicts | given[x] | masks[-x] == every_case for x in still_open))
        else:
            ensure(conflicts == every_case)
    facts.add_at_most(row, bound)


def _choices(row: list[int], true: int) -> Iterator[Batch]:
    """Every way to make so many of the literals true. There is none if they are too few."""
    if 2 * true <= len(row):
        yield from batches(combinations(row, true))
    elif true <= len(row):  # it is shorter to list the literals that are left out
        for left_out, every_case in batches(combinations(row, len(row) - true)):
            yield defaultdict(int, {x: every_case ^ left_out[x] for x in row}), every_case
