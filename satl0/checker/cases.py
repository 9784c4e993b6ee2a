"""The rules for a constraint behind auxiliary variables: propagate every case that would break it.

Many cases go side by side. A literal's mask has a bit for each case in which it must be true.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product
from math import comb
from typing import Any

from satl0.base.stored_fields import items, require
from satl0.checker.facts import Facts, integer, literals_in, parity_of

_MOST_CASES = 2**16  # in a step, which keeps a check quick
_CASES_AT_ONCE = 2**12  # 512 bytes for each literal's mask

Batch = tuple[dict[int, int], int]  # each literal's mask, and the mask of all the cases


def at_most_by_propagation(facts: Facts, step: Any) -> bool:
    """Any `bound + 1` true literals give a conflict; or, if that is all that is `assumed`, any
    `bound` of them make the others false."""
    row, bound = literals_in(step["literals"]), integer(step["bound"])
    assumed = integer(step["assumed"])
    require(0 <= bound <= assumed <= bound + 1 and len(set(row)) == len(row), "it is no group")
    require(min(assumed, len(row) - assumed) <= _MOST_CASES.bit_length(), "too many cases")
    require(comb(len(row), assumed) <= _MOST_CASES, "too many cases")
    clauses = _clauses(facts, step)
    for given, every_case in _choices(row, assumed):
        masks, conflicts = _propagate(facts, clauses, given.copy(), every_case)
        if assumed == bound:
            still_open = (x for x in row if -x not in facts.proven)
            follows = all(conflicts | given[x] | masks[-x] == every_case for x in still_open)
        else:
            follows = conflicts == every_case
        if not follows:
            return False
    facts.add_at_most(row, bound)
    return True


def xor_by_propagation(facts: Facts, step: Any) -> bool:
    """Every choice with an even number of true literals gives a conflict."""
    variables, odd = parity = parity_of(literals_in(step["literals"]), 1)
    require(len(variables) <= _MOST_CASES.bit_length(), "too many cases")
    clauses = _clauses(facts, step)
    choices = product(*((v, -v) for v in variables))
    cases = (choice for choice in choices if sum(x > 0 for x in choice) % 2 != odd)
    for given, every_case in _batches(cases):
        if _propagate(facts, clauses, given, every_case)[1] != every_case:
            return False
    facts.add_parity(parity)
    return True


def _clauses(facts: Facts, step: Any) -> list[list[int]]:
    clauses = list(map(literals_in, items(step["clauses"])))
    require(all(clause and facts.has_clause(clause) for clause in clauses), "no such clause")
    return clauses


def _choices(row: list[int], true: int) -> Iterator[Batch]:
    """Every way to make so many of the literals true. There is none if they are too few."""
    if 2 * true <= len(row):
        yield from _batches(combinations(row, true))
    elif true <= len(row):  # it is shorter to list the literals that are left out
        for left_out, every_case in _batches(combinations(row, len(row) - true)):
            yield defaultdict(int, {x: every_case ^ left_out[x] for x in row}), every_case


def _batches(cases: Iterator[Sequence[int]]) -> Iterator[Batch]:
    """The cases are lists of true literals."""
    while batch := list(islice(cases, _CASES_AT_ONCE)):
        bits: dict[int, bytearray] = defaultdict(partial(bytearray, len(batch) // 8 + 1))
        for number, case in enumerate(batch):
            for literal in case:
                bits[literal][number >> 3] |= 1 << (number & 7)
        masks = {x: int.from_bytes(mask, "little") for x, mask in bits.items()}
        yield defaultdict(int, masks), (1 << len(batch)) - 1


def _propagate(
    facts: Facts, clauses: list[list[int]], masks: dict[int, int], every_case: int
) -> tuple[dict[int, int], int]:
    """Visit the clauses once, in order. Each makes its first literal true in the cases where all
    its others are false. Gives the masks, and the cases with a conflict."""

    def mask_of(literal: int) -> int:
        return every_case if literal in facts.proven else masks[literal]

    conflicts = 0
    for clause in clauses:
        implied = every_case
        for other in clause[1:]:
            implied &= mask_of(-other)
        masks[clause[0]] |= implied
        conflicts |= implied & mask_of(-clause[0])
    return masks, conflicts
