"""Arrange a shape's clauses as a tree of counters, each of which adds up one or two parts.

Nothing here knows one encoding from another. A clause says that its negative literals, the
*premises*, imply its positive one, the *head*. A variable's *span* is the range of the inputs on
which it depends, and the clauses of one span make up one counter.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from satl0.runtime.turns import Turns

_SECONDS_FOR_A_CLAUSE = 1.5e-6  # in each pass

Span = tuple[int, int]  # the first and the last input
Clause = list[int]


class NoBound(Exception):
    """The shape is no encoding that can be read, or reading it would take too long."""


@dataclass(eq=False)
class Counter:
    """A counter with no `parts` is an input. The `clauses` have their heads first, and follow those
    that they depend on. One with two heads has the `carry` as its other. Larger counters read only
    the `outputs`."""

    parts: list["Counter"]
    clauses: list[Clause] = field(default_factory=list)
    carry: int | None = None
    outputs: list[int] = field(default_factory=list)


def counter_tree(clauses: Iterable[Clause], inputs: int) -> Turns[list[Counter]]:
    """The inputs in order, and then each counter after its parts. The last counts all inputs."""
    by_span, span_of = yield from _clauses_by_span(clauses, inputs)
    outputs = defaultdict[Span, dict[int, None]](dict)
    for span, members in by_span.items():
        yield _SECONDS_FOR_A_CLAUSE * len(members)
        for clause in members:
            for literal in clause:
                if literal < 0 and span_of[-literal] != span:
                    outputs[span_of[-literal]][-literal] = None
    counters = [Counter([], outputs=[variable]) for variable in range(1, inputs + 1)]
    open_parts: list[tuple[Span, Counter]] = []  # side by side, from the first input on
    placed = 0
    for first, last in sorted(by_span, key=lambda span: (span[1], -span[0])):
        open_parts += (((x, x), counters[x - 1]) for x in range(placed + 1, last + 1))
        placed = last
        count = 1 if open_parts[-1][0][0] == first else 2
        if len(open_parts) < count or open_parts[-count][0][0] != first:
            raise NoBound
        members = by_span[first, last]
        carries = {x for clause in members for x in clause[1:] if x > 0}
        if len(carries) > 1:
            raise NoBound
        parts = [part for _, part in open_parts[-count:]]
        counters.append(
            Counter(parts, members, min(carries, default=None), [*outputs[first, last]])
        )
        open_parts[-count:] = [((first, last), counters[-1])]
    if [span for span, _ in open_parts] != [(1, inputs)]:
        raise NoBound
    return counters


def _clauses_by_span(
    clauses: Iterable[Clause], inputs: int
) -> Turns[tuple[dict[Span, list[Clause]], dict[int, Span]]]:
    """Only the clauses that can lead to a conflict: no other matters to the bound."""
    span_of = {variable: (variable, variable) for variable in range(1, inputs + 1)}
    by_span = defaultdict[Span, list[Clause]](list)
    for head, reasons in _heads_in_order((yield from _clauses_by_head(clauses, inputs))):
        yield _SECONDS_FOR_A_CLAUSE * len(reasons)
        spans: list[Span] = []
        live = []
        for clause in reasons:
            premises = [-literal for literal in clause if literal < 0]
            if premises and all(map(span_of.__contains__, premises)):  # padding is never true
                spans += map(span_of.__getitem__, premises)
                live.append(clause)
        if live:
            span = min(first for first, _ in spans), max(last for _, last in spans)
            by_span[span] += live
            if head:
                span_of[head] = span
    return by_span, span_of


def _clauses_by_head(clauses: Iterable[Clause], inputs: int) -> Turns[dict[int, list[Clause]]]:
    """Those with no head are under 0."""
    reasons_for = defaultdict[int, list[Clause]](list)
    for clause in clauses:
        yield _SECONDS_FOR_A_CLAUSE
        heads = [literal for literal in clause if literal > 0]
        if heads and min(heads) <= inputs:
            raise NoBound
        reasons_for[heads[0] if heads else 0].append(heads + [x for x in clause if x < 0])
    return reasons_for


def _heads_in_order(reasons_for: dict[int, list[Clause]]) -> Iterator[tuple[int, list[Clause]]]:
    """Each head with its clauses, after its premises; and singly, under 0, each with no head."""
    stack: list[int | tuple[int, list[Clause]]] = []
    for clause in reasons_for.pop(0, []):
        stack += [(0, [clause]), *(-literal for literal in clause)]
    while stack:
        top = stack.pop()
        if isinstance(top, tuple):
            yield top
        elif reasons := reasons_for.pop(top, None):
            stack.append((top, reasons))
            stack += {-literal for clause in reasons for literal in clause if literal < 0}
