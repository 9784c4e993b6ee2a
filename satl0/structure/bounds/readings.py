"""Work out the bound that a tree of counters enforces, by trying all that each can be given.

A *reading* of a counter is a set of its outputs, with a value. In every model some reading is true
whose value is at least the number of the counter's true inputs. The last counter has no outputs, so
the value of its one reading is a bound. A damaged encoding gives a larger bound, or none.
"""

from collections import defaultdict
from math import prod
from typing import NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.proof.steps import CounterNode, Reading
from satl0.runtime.turns import Turns
from satl0.structure.bounds.counter_tree import Counter, NoBound

_CASES_AT_ONCE = 2**14
# These keep the time linear in the clauses. Every encoding of up to 2,000 inputs is within them,
# and longer ones are with some bounds.
_MOST_READINGS = 1100
_MOST_CASES_FOR_A_CLAUSE = 256
_SECONDS_FOR_A_BATCH, _SECONDS_FOR_A_CLAUSE, _SECONDS_FOR_A_BIT = 1e-4, 2e-6, 1e-10


class Readings(NamedTuple):
    """`is_true` has a row for each reading, and a column for each of the `outputs`."""

    outputs: list[int]
    is_true: Array
    values: Array


_OF_NOTHING = Readings([], np.zeros((1, 0), bool), np.zeros(1, np.int64))


def read_counters(counters: list[Counter]) -> Turns[tuple[int, list[CounterNode]]]:
    """The bound, and the counters as a certificate has them."""
    number = {counter: place for place, counter in enumerate(counters)}
    readings: dict[Counter, Readings] = {}
    nodes = []
    cases_left = _MOST_CASES_FOR_A_CLAUSE * sum(len(counter.clauses) for counter in counters)
    for counter in counters:
        if not counter.parts:
            readings[counter] = Readings(counter.outputs, np.array([[False], [True]]), np.arange(2))
            continue
        parts = [readings.pop(part) for part in counter.parts]
        if (cases_left := cases_left - prod(len(part.values) for part in parts)) < 0:
            raise NoBound
        readings[counter] = yield from _readings(counter, *parts)
        nodes.append(
            CounterNode(
                parts=[number[part] for part in counter.parts],
                split=[counter.carry] if counter.carry else [],
                clauses=counter.clauses,
                readings=_each_from_an_earlier(readings[counter]),
            )
        )
    return int(readings[counters[-1]].values[0]), nodes


def _readings(counter: Counter, left: Readings, right: Readings = _OF_NOTHING) -> Turns[Readings]:
    """A case is a reading of each part, and a value for the carry."""
    if counter.carry:
        right = _with_either_value(right, counter.carry)
    found: dict[bytes, int] = {}  # the largest sum that gives each set of outputs
    step = max(1, _CASES_AT_ONCE // len(right.values))
    for first in range(0, len(left.values), step):
        rows = slice(first, first + step)
        some = Readings(left.outputs, left.is_true[rows], left.values[rows])
        sums = np.add.outer(some.values, right.values).ravel()
        for_a_clause = _SECONDS_FOR_A_CLAUSE + _SECONDS_FOR_A_BIT * len(sums)
        yield _SECONDS_FOR_A_BATCH + for_a_clause * len(counter.clauses)
        conflicts, outputs = _propagate(counter, some, right)
        possible = np.flatnonzero(~conflicts)
        rising = possible[np.argsort(sums[possible])]  # so that a set's largest sum comes last
        sets = map(bytes, np.packbits(outputs.T[rising], axis=1))
        for true, value in dict(zip(sets, sums[rising].tolist(), strict=True)).items():
            found[true] = max(value, found.get(true, 0))
        if len(found) > _MOST_READINGS:
            raise NoBound
    if not found:
        raise NoBound
    packed = np.frombuffer(b"".join(found), np.uint8).reshape(len(found), -1)
    is_true = np.unpackbits(packed, axis=1, count=len(counter.outputs)).view(bool)
    order = np.argsort(is_true.sum(axis=1), kind="stable")
    return Readings(counter.outputs, is_true[order], np.array([*found.values()])[order])


def _with_either_value(readings: Readings, variable: int) -> Readings:
    value = np.arange(2 * len(readings.values)) % 2 == 0
    is_true = np.column_stack([readings.is_true.repeat(2, axis=0), value, ~value])
    return Readings([*readings.outputs, variable, -variable], is_true, readings.values.repeat(2))


def _propagate(counter: Counter, left: Readings, right: Readings) -> tuple[Array, Array]:
    """Which cases meet a conflict; and for each output, in which cases it is true."""
    cases = len(left.values) * len(right.values)
    given = np.vstack(
        [
            left.is_true.T.repeat(len(right.values), axis=1),
            np.tile(right.is_true.T, len(left.values)),
        ]
    )
    packed = np.packbits(given, axis=1, bitorder="little")
    masks = (int.from_bytes(row, "little") for row in map(bytes, packed))
    true_in = defaultdict(int, zip([*left.outputs, *right.outputs], masks, strict=True))
    every_case, conflicts = (1 << cases) - 1, 0
    for head, *others in counter.clauses:
        implied = every_case
        for literal in others:
            implied &= true_in[-literal]
        conflicts |= implied & true_in[-head]
        if head > 0:
            true_in[head] |= implied
    wanted = conflicts, *(true_in[output] for output in counter.outputs)
    text = b"".join(mask.to_bytes(cases // 8 + 1, "little") for mask in wanted)
    rows = np.frombuffer(text, np.uint8).reshape(len(wanted), -1)
    bits = np.unpackbits(rows, axis=1, count=cases, bitorder="little").view(bool)
    return bits[0], bits[1:]


def _each_from_an_earlier(readings: Readings) -> list[Reading]:
    """Most readings have just one more output than another, and are written as that difference."""
    packed = np.packbits(readings.is_true, axis=1, bitorder="little")
    sets = [0, *(int.from_bytes(row, "little") for row in map(bytes, packed))]
    written = []
    for number, value in enumerate(readings.values.tolist(), 1):
        base = next(n for n in reversed(range(number)) if not sets[n] & ~sets[number])
        more, literals = sets[number] & ~sets[base], []
        while more:
            literals.append(readings.outputs[place := more.bit_length() - 1])
            more ^= 1 << place
        written.append((base, literals, value))
    return written
