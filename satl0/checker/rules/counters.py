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
    """In every model, each counter has a true reading whose value is at least the number of its
    true literals. That is plain for a single literal, and carries over from the parts to their sum.
    """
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
