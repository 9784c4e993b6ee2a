"""One pass of unit propagation, for the rules that derive a constraint from its encoding.

A case is a set of literals that are taken to be true. So is each proven literal whose negation is
in the step's clauses. The pass visits those clauses once, in order. If the negations of all but a
clause's first literal are true, the first becomes true. That is a conflict if the first one's
negation is true as well. The step's writer must order the clauses so that one pass is enough.

Many cases go side by side. A literal's mask has a bit for each case in which it must be true.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from satl0.base.stored_fields import items, require
from satl0.checker.facts import Facts, literals_in

MOST_CASES = 2**16  # in a step, which keeps a check quick
CASES_AT_ONCE = 2**12  # 512 bytes for each literal's mask

Batch = tuple[dict[int, int], int]  # each literal's mask, and the mask of all the cases


def known_clauses(facts: Facts, field: object) -> list[list[int]]:
    """A step may name many thousands, so their literals are judged in bulk."""
    clauses = items(field)
    require(set(map(type, clauses)) <= {list} and all(clauses), "this is no list of clauses")
    literals = list(chain.from_iterable(clauses))
    require(set(map(type, literals)) <= {int}, "only integers are exact")
    if literals:
        literals_in([min(literals), max(literals), min(literals, key=abs)])
    require(facts.has_clauses(clauses), "no such clause")
    return clauses


def batches(cases: Iterator[Sequence[int]]) -> Iterator[Batch]:
    """The cases are lists of true literals."""
    while batch := list(islice(cases, CASES_AT_ONCE)):
        bits: dict[int, bytearray] = defaultdict(partial(bytearray, len(batch) // 8 + 1))
        for number, case in enumerate(batch):
            for literal in case:
                bits[literal][number >> 3] |= 1 << (number & 7)
        masks = {x: int.from_bytes(mask, "little") for x, mask in bits.items()}
        yield defaultdict(int, masks), (1 << len(batch)) - 1


def propagate(
    facts: Facts, clauses: list[list[int]], masks: dict[int, int], every_case: int
) -> tuple[dict[int, int], int]:
    """Gives the masks after the pass, and the mask of the cases with a conflict."""
    for literal in filter(facts.is_proven, {-x for clause in clauses for x in clause}):
        masks[literal] = every_case
    conflicts = 0
    for clause in clauses:
        implied = every_case
        for other in clause[1:]:
            implied &= masks[-other]
        masks[clause[0]] |= implied
        conflicts |= implied & masks[-clause[0]]
    return masks, conflicts
