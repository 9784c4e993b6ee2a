"""The steps of a certificate, as they are stored. `checker/rules/` says what each proves."""

from typing import Literal, TypedDict


class ClauseStep(TypedDict):
    rule: Literal["clause"]
    literal: int
    clause: list[int]


class ExactlyOneStep(TypedDict):
    rule: Literal["exactly_one"]
    literal: int
    exactly_one: list[int]


class SumStep(TypedDict):
    rule: Literal["sum"]
    literal: int
    modulus: int
    sum: list[tuple[int, list[int]]]  # a multiplier, and an exactly-one row


class CountingStep(TypedDict):
    rule: Literal["counting"]
    rows: list[tuple[int, list[int], int]]  # a multiplier, literals, and the most that are true


class ParityStep(TypedDict):
    rule: Literal["parity"]
    xors: list[list[int]]
    counts: list[tuple[list[int], int]]  # literals, and how many of them are true


class EncodedAtMostStep(TypedDict):
    rule: Literal["encoded_at_most"]
    literals: list[int]
    bound: int
    assumed: int
    clauses: list[list[int]]


class EncodedXorStep(TypedDict):
    rule: Literal["encoded_xor"]
    literals: list[int]
    clauses: list[list[int]]


class LongerGroupStep(TypedDict):
    rule: Literal["longer_group"]
    literals: list[int]
    literal: int


Reading = tuple[int, list[int], int]  # an earlier reading or 0, further literals, and a value


class CounterNode(TypedDict):
    parts: list[int]
    split: list[int]
    clauses: list[list[int]]
    readings: list[Reading]


class CountersStep(TypedDict):
    rule: Literal["counters"]
    literals: list[int]
    bound: int
    counters: list[CounterNode]


class Split(TypedDict):
    split: list[int]  # two vertices, which first share a colour and then don't


class Weighing(TypedDict):
    vertices: list[int]  # the heaviest first
    weights: list[int]
    tree: list[int]


class ColouringStep(TypedDict):
    rule: Literal["colouring"]
    vertices: list[list[int]]  # for each, a literal for each colour
    cases: list[Split | Weighing]


_Version1Step = ClauseStep | ExactlyOneStep | SumStep
_Version2Step = CountingStep | ParityStep | EncodedAtMostStep | EncodedXorStep
_Version3Step = ColouringStep | CountersStep | LongerGroupStep
Step = _Version1Step | _Version2Step | _Version3Step
