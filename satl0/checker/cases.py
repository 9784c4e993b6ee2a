"""The rules for a constraint behind auxiliary variables: propagate every case that would break it.

All cases go side by side. A literal's mask has a bit for each case in which it is known to be true.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from math import comb

from satl0.base.stored_fields import items, require
from satl0.checker.facts import Facts, Step, integer, literals_in, parity_of

_MOST_CASES = 2**16  # 8 kB for each literal's mask


def at_most_by_propagation(facts: Facts, step: Step) -> bool:
    """Any `bound + 1` true literals give a conflict; or, if that is all that is `assumed`, any
    `bound` of them make the others false."""
    row, bound = literals_in(step["literals"]), integer(step["bound"])
    assumed = integer(step["assumed"])
    require(0 <= bound <= assumed <= bound + 1 and len(set(row)) == len(row), "it is no group")
    require(min(assumed, len(row) - assumed) <= _MOST_CASES.bit_length(), "too many cases")
    require(comb(len(row), assumed) <= _MOST_CASES, "too many cases")
    cases = list(combinations(row, assumed))
    every_case, given = (1 << len(cases)) - 1, _masks(cases)
    masks, conflicts = _propagate(facts, step, given.copy(), every_case)
    if assumed == bound:
        still_open = (x for x in row if -x not in facts.proven)
        follows = all(conflicts | given[x] | masks[-x] == every_case for x in still_open)
    else:
        follows = conflicts == every_case
    if follows:
        facts.add_at_most(row, bound)
    return follows


def xor_by_propagation(facts: Facts, step: Step) -> bool:
    """Every choice with an even number of true literals gives a conflict."""
    variables, odd = parity = parity_of(literals_in(step["literals"]), 1)
    require(len(variables) <= _MOST_CASES.bit_length(), "too many cases")
    choices = product(*((v, -v) for v in variables))
    cases = [choice for choice in choices if sum(x > 0 for x in choice) % 2 != odd]
    every_case = (1 << len(cases)) - 1
    if follows := _propagate(facts, step, _masks(cases), every_case)[1] == every_case:
        facts.add_parity(parity)
    return follows


def _masks(cases: Sequence[Sequence[int]]) -> dict[int, int]:
    bits: dict[int, bytearray] = defaultdict(lambda: bytearray(len(cases) // 8 + 1))
    for number, case in enumerate(cases):
        for literal in case:
            bits[literal][number >> 3] |= 1 << (number & 7)
    return defaultdict(int, {x: int.from_bytes(mask, "little") for x, mask in bits.items()})


def _propagate(
    facts: Facts, step: Step, masks: dict[int, int], every_case: int
) -> tuple[dict[int, int], int]:
    """Visit the step's `clauses` once, in order. Each makes its first literal true in the cases
    where all its others are false. Gives the masks, and the cases with a conflict."""

    def mask_of(literal: int) -> int:
        return every_case if literal in facts.proven else masks[literal]

    conflicts = 0
    for clause in map(literals_in, items(step["clauses"])):
        require(facts.has_clause(clause), "the formula has no such clause")
        implied = every_case
        for other in clause[1:]:
            implied &= mask_of(-other)
        masks[clause[0]] |= implied
        conflicts |= implied & mask_of(-clause[0])
    return masks, conflicts
