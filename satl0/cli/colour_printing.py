"""The result of `satl0 colour`, as DIMACS lines or as JSON."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from satl0.base.status import Status
from satl0.base.wording import counted
from satl0.cli.printing import EXIT_CODES, credit_comments
from satl0.cli.sentences import checkers, duration
from satl0.solving.answer import Answer

if TYPE_CHECKING:
    from satl0.base.arrays import Array
    from satl0.formula.graph import Graph
    from satl0.solving.colouring.bounds import Bounds
    from satl0.solving.colouring.result import Colouring

_VERTICES_AT_ONCE = 1 << 16


class ColourPrinter:
    def __init__(self, as_json: bool, quiet: bool, no_model: bool) -> None:
        self._as_json, self._no_model = as_json, no_model
        self.has_comments = not (as_json or quiet)
        self._lower = 1  # a lower bound of 1 is not worth a line
        self._upper: int | None = None

    def show_graph(self, graph: "Graph") -> None:
        vertices = counted(graph.vertices, "vertices", "vertex")
        self._comment(f"read as a graph: {vertices}, {counted(len(graph.edges), 'edges')}")

    def show_changes(self, bounds: "Bounds", seconds: float) -> None:
        lower, upper = bounds.lower, bounds.upper
        if lower.colours > self._lower:
            self._lower = lower.colours
            news = f"at least {counted(lower.colours, 'colours')}"
            self._comment(f"{seconds:7.2f} s  {news}{_credit(lower.found_by, lower.checked_by)}")
        if upper and upper.colours != self._upper:
            self._upper = upper.colours
            news = f"at most {counted(upper.colours, 'colours')}"
            self._comment(f"{seconds:7.2f} s  {news}{_credit(upper.found_by, upper.checked_by)}")

    def show(self, result: "Colouring", bounds: "Bounds") -> int:
        """Print the result, with the colouring of its bounds, and give its exit code."""
        is_shown = result.status == Status.SAT and not self._no_model
        colouring = bounds.upper.colouring if bounds.upper and is_shown else None
        if self._as_json:
            sys.stdout.writelines(_json(result, colouring))
        else:
            self._comment(*_comments(result))
            sys.stdout.write(f"s {result.status}\n")
            if colouring is not None:
                sys.stdout.writelines(_each_vertex(colouring, "l {} {}\n", ""))
        sys.stdout.flush()
        return EXIT_CODES[result.status]

    def _comment(self, *lines: str) -> None:
        if self.has_comments:
            sys.stdout.writelines(f"c {line}\n" for line in lines)
            sys.stdout.flush()


def outcome(result: "Colouring") -> str:
    """The result in a few words, for the last comment and for the plot."""
    if result.colours is not None:
        verdicts = {Status.SAT: "enough", Status.UNSAT: "too few", Status.UNKNOWN: "undecided"}
        return f"{counted(result.colours, 'colours')}: {verdicts[result.status]}"
    if result.optimal:
        return f"the bounds met: the fewest is {counted(result.lower, 'colours')}"
    if result.upper is None:
        return "the bounds did not meet: no colouring was found"
    return f"the bounds did not meet: the fewest is from {result.lower} to {result.upper} colours"


def _comments(result: "Colouring") -> Iterator[str]:
    """`formats.colouring` parses the numbers of colours in these lines, so keep their wording."""
    yield from (f"seen: {line}" for line in result.seen)
    if result.reason:
        yield f"reason: {result.reason}"
    lower = f"lower bound: {result.lower}{_credit(result.lower_found_by, result.lower_checked_by)}"
    if result.colours is None:
        yield lower
        if result.upper is not None:
            yield f"upper bound: {result.upper}{_credit(result.found_by, result.checked_by)}"
        yield outcome(result)
    else:
        yield f"colours allowed: {result.colours}"
        if result.upper is not None:
            yield f"colours used: {result.upper}"
        elif result.status == Status.UNKNOWN and result.lower_found_by:
            yield lower
        answer = Answer(result.status, found_by=result.found_by, checked_by=result.checked_by)
        yield from credit_comments(answer)
    if result.proof:
        yield f"proof: certificate written, that at least {result.lower} colours are needed"
    yield f"time: {duration(result.seconds)}"


def _credit(found_by: str | None, checked_by: tuple[str, ...]) -> str:
    return f"; found by {found_by}, checked by {checkers(checked_by)}" if found_by else ""


def _json(result: "Colouring", colouring: "Array | None") -> Iterator[str]:
    fields = asdict(result) | {"seconds": round(result.seconds, 6)}
    del fields["colouring"]
    if result.colours is not None:
        fields |= {"found_by": result.found_by, "checked_by": result.checked_by}
    yield f'{json.dumps(fields)[:-1]}, "colouring": '
    if colouring is None:
        yield "null}\n"
    else:
        yield "{"
        yield from _each_vertex(colouring, '"{}": {}', ", ")
        yield "}}\n"


def _each_vertex(colouring: "Array", template: str, separator: str) -> Iterator[str]:
    """Vertex and colour, both from 1. A piece at a time, since a header may declare millions."""
    for first in range(0, len(colouring), _VERTICES_AT_ONCE):
        colours = colouring[first : first + _VERTICES_AT_ONCE].tolist()
        entries = (template.format(v, c + 1) for v, c in enumerate(colours, first + 1))
        yield (separator if first else "") + separator.join(entries)
