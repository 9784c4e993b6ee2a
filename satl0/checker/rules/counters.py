"""The rule `counters` derives that at most `bound` of some `literals` are true.

It is for cardinality encodings, whose choices of true literals are too many to try. The step
carries the clauses that it needs, so its check doesn't depend on who encoded them, or how. In this
example, variable 4 says that 1 or 2 is true, 5 says that both are, and the last clause forbids all
three:

    {"rule": "counters", "literals": [1, 2, 3], "bound": 2, "counters": [
      {"parts": [0, 1], "split": [], "clauses": [[4, -1], [4, -2], [5, -1, -2]],
       "readings": [[0, [], 0], [1, [4], 1], [2, [5], 2]]},
      {"parts": [3, 2], "split": [], "clauses": [[-5, -3]], "readings": [[0, [], 2]]}]}

The fields
----------
A *counter* stands for some of the n `literals`, and its *count* is how many of those are true. Each
literal is a counter by itself, and these are numbered from 0. Those in `counters` follow from n.
Every counter but the last must be a part exactly once, so the last stands for all the literals.

- `parts` are the numbers of at most two earlier counters. This counter stands for their literals.
- `split` has one literal or none.
- `clauses` must be facts (see `__init__.py`), and none may be empty.
- `readings` are what the counter can show. A *reading* is a set of literals with an integer value,
  and is true if all those literals are. It is written as [base, literals, value], and has these
  literals and all those of the reading numbered `base`. A counter's readings are numbered from 1.
  The base is an earlier one, or 0 for none.

A single literal x has two readings: the empty set with the value 0, and {x} with the value 1.

The check
---------
A *case* of a listed counter is one reading of each part and, if there is a `split`, that literal or
its negation. All those literals are taken to be true, and so is each proven literal whose negation
is in the counter's `clauses`. The clauses are then visited once, in order. If the negations of all
but a clause's first literal are true, the first becomes true. That is a conflict if the first one's
negation is true as well.

Each case must give a conflict, or make a reading of this counter true whose value is at least the
sum of the values of the case's readings. No reading of the last counter may be above the `bound`.

A step may have `CASES_AT_ONCE` cases in all, and `_MOST_CASES_FOR_A_CLAUSE` more for each clause
that it lists. So the check's time is at most quadratic in the step's length.

Why it is sound
---------------
In any model, each counter has a true reading whose value is at least its count. That is plain for a
single literal. If it holds for the parts, then their readings and the model's value of the split
are a case. All that propagation makes true in that case is true in the model, so there is no
conflict. The case therefore makes a reading true that is worth both counts together. For the last
counter, it follows that the count is at most the bound.

In the example, counter 3 reads at least 2 only as {4, 5}. With the literal 3 that is a conflict,
and no other case of counter 4 adds up to more than 2.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from math import prod
from typing import Any

from satl0.base.stored_fields import items, require
from satl0.checker.cases import CASES_AT_ONCE, known_clauses, propagate
from satl0.checker.facts import AboveLimit, Facts, ensure, integer, literals_in
from satl0.proof.steps import CountersStep, Reading

_MOST_CASES_FOR_A_CLAUSE = 512  # keeps a check quick
_Case = tuple[int, ...]  # a reading's number for each part


def apply(facts: Facts, step: CountersStep) -> None:
    row, bound = literals_in(step["literals"]), integer(step["bound"])
    unused: dict[int, list[Reading]] = {n: [(0, [], 0), (0, [x], 1)] for n, x in enumerate(row)}
    cases_left = CASES_AT_ONCE + _MOST_CASES_FOR_A_CLAUSE * sum(
        len(items(counter["clauses"])) for counter in items(step["counters"])
    )
    for number, counter in enumerate(items(step["counters"]), len(row)):
        parts = [unused.pop(integer(part)) for part in items(counter["parts"])]
        split = literals_in(counter["split"])
        require(len(parts) <= 2 and len(split) <= 1, "too many cases")
        parts += [[(0, [literal], 0), (0, [-literal], 0)] for literal in split]
        clauses, readings = known_clauses(facts, counter["clauses"]), _readings(counter["readings"])
        if (cases_left := cases_left - prod(map(len, parts))) < 0:
            raise AboveLimit(f"more than {_MOST_CASES_FOR_A_CLAUSE} cases for each of its clauses")
        cases = product(*(range(1, len(part) + 1) for part in parts))
        while batch := list(islice(cases, CASES_AT_ONCE)):
            facts.deadline.check()
            ensure(_carries_over(facts, parts, batch, clauses, readings))
        unused[number] = readings
    [whole] = unused.values()
    ensure(all(value <= bound for _, _, value in whole))
    facts.add_at_most(row, bound)


def _readings(field: Any) -> list[Reading]:
    readings = [(integer(base), literals_in(more), integer(k)) for base, more, k in items(field)]
    require(all(0 <= base <= n for n, (base, _, _) in enumerate(readings)), "no earlier reading")
    return readings


def _carries_over(
    facts: Facts,
    parts: list[list[Reading]],
    cases: list[_Case],
    clauses: list[list[int]],
    readings: list[Reading],
) -> bool:
    """Whether each case gives a conflict, or a reading that is worth its parts' values together."""
    every_case, masks, sums = (1 << len(cases)) - 1, defaultdict[int, int](int), [0] * len(cases)
    for part, chosen in zip(parts, zip(*cases, strict=True), strict=True):
        sums = [total + part[number - 1][2] for total, number in zip(sums, chosen, strict=True)]
        has_reading = _masks(chosen)
        for number in range(len(part), 0, -1):
            base, more, _ = part[number - 1]
            has_reading[base] |= has_reading[number]
            for literal in more:
                masks[literal] |= has_reading[number]
    true_in, settled = propagate(facts, clauses, masks, every_case)

    has_sum, suffices = _masks(tuple(sums)), 0
    waiting = sorted(has_sum, reverse=True)
    for value, is_true in sorted(_where_true(readings, true_in, every_case)):
        while waiting and waiting[-1] <= value:
            suffices |= has_sum[waiting.pop()]
        settled |= is_true & suffices
    return settled == every_case


def _masks(values: tuple[int, ...]) -> dict[int, int]:
    """For each value, a bit for each case that has it."""
    masks = defaultdict[int, int](int)
    for case, value in enumerate(values):
        masks[value] |= 1 << case
    return masks


def _where_true(
    readings: list[Reading], true_in: dict[int, int], every_case: int
) -> Iterator[tuple[int, int]]:
    """Each reading's value, and the cases in which all its literals are true."""
    masks = [every_case]
    for base, more, value in readings:
        mask = masks[base]
        for literal in more:
            mask &= true_in[literal]
        masks.append(mask)
        yield value, mask
