"""An answer as SAT Competition lines, or as JSON.

The `c` lines are for people, and their wording may change. The JSON's fields are for programs, and
must keep their names and meanings.
"""

import json
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, NamedTuple

from satl0.cli import sentences
from satl0.solving.answer import Answer, Detail, Status, TrueVariables

if TYPE_CHECKING:
    from satl0.proof.argument import Argument

EXIT_CODES = {Status.SAT: 10, Status.UNSAT: 20, Status.UNKNOWN: 0}
_LINE_WIDTH = 78
_VARIABLES_AT_ONCE = 1 << 16


class Printer(NamedTuple):
    as_json: bool
    quiet: bool
    verbose: bool
    no_model: bool
    with_core: bool = False
    teaches_by_default: bool = False

    def show(self, answer: Answer) -> int:
        """Print the answer, and give its exit code."""
        sys.stdout.writelines(self._json(answer) if self.as_json else self._lines(answer))
        sys.stdout.flush()
        return EXIT_CODES[answer.status]

    def comments(self, lines: Iterable[str]) -> Iterator[str]:
        if not self.quiet:
            shown = (line for line in lines if self.verbose or not isinstance(line, Detail))
            yield from (f"c {line}\n" for line in shown)

    def json_fields(self, answer: Answer) -> Iterator[str]:
        """The object, without its braces."""
        true_variables = None if self.no_model else answer.true_variables
        fields: dict[str, object] = {
            "status": answer.status,
            "model": json_model(true_variables, answer.variables),
            "found_by": answer.found_by,
            "witness_from": answer.witness_from,
            "checked_by": answer.checked_by,
            "seconds": {phase: round(value, 6) for phase, value in answer.seconds.items()},
            "reason": answer.reason,
            "variables": answer.variables,
            "levels": [asdict(level) for level in answer.levels],
            "story": answer.story,
            "learning_seconds": answer.learning_seconds,
            "proof": answer.proof,
            "stopped": answer.stopped,
            "root_problem": answer.root_problem and asdict(answer.root_problem),
            "argument": answer.argument and _argument_json(answer.argument),
        }
        if answer.names:
            fields["chosen"] = None if self.no_model else answer.chosen
        if self.with_core:
            from satl0.cli.core import core_json

            fields["core"] = None if answer.core is None else core_json(answer)
            fields["core_is_minimal"] = answer.core_is_minimal
            fields["core_checked_by"] = answer.core_checked_by
        for place, (name, value) in enumerate(fields.items()):
            yield (", " if place else "") + f'"{name}": '
            yield from value if isinstance(value, Iterator) else [json.dumps(value)]

    def _json(self, answer: Answer) -> Iterator[str]:
        yield "{"
        yield from self.json_fields(answer)
        yield "}\n"

    def _lines(self, answer: Answer) -> Iterator[str]:
        reason = [f"reason: {answer.reason}"] if answer.reason else []
        yield from self.comments(answer.story)
        if self.verbose and (argument := answer.argument):
            yield from self.comments(f"  {line}" for line in argument.details())
        yield from self.comments([*reason, *credit_comments(answer)])
        yield from self.comments(time_comments(answer))
        if self.teaches_by_default:
            yield from self.comments(sentences.about_the_teaching(answer))
        yield f"s {answer.status}\n"
        if answer.core_members is not None:
            from satl0.cli.core import core_comments

            yield from self.comments(core_comments(answer))
        if answer.true_variables is not None:
            yield from self.model_lines(answer, answer.true_variables)

    def model_lines(self, answer: Answer, true_variables: TrueVariables) -> Iterator[str]:
        if self.no_model:
            return
        if answer.names:
            from satl0.cli.naming import option_lines

            yield from self.comments(option_lines(answer.names, true_variables))
        yield from _value_lines(true_variables, answer.variables)


def credit_comments(answer: Answer) -> Iterator[str]:
    if answer.found_by:
        witness = f" (witness from {answer.witness_from})" if answer.witness_from else ""
        yield f"found by: {answer.found_by}{witness}"
        yield from (f"  {line}" for line in sentences.how_it_was_found(answer))
        yield f"checked by: {sentences.checkers(answer.checked_by)}"
        yield f"  {sentences.what_the_check_means(answer)}"
    if answer.proof:
        yield f"proof: {'DRAT' if answer.proof == 'drat' else 'certificate'} written"


def time_comments(answer: Answer) -> Iterator[str]:
    if answer.seconds["total"]:  # a run that was stopped while reading has timed nothing
        yield sentences.time_taken(answer)
    yield Detail("seconds: " + ", ".join(f"{k} {v:.3f}" for k, v in answer.seconds.items()))


def _argument_json(argument: "Argument") -> dict[str, object]:
    sides = "needs", "allows", "links"
    rows = {side: list(map(vars, getattr(argument, side))) for side in sides}
    return {"text": str(argument), **vars(argument), **rows}


def json_model(true_variables: tuple[int, ...] | None, variables: int) -> Iterator[str]:
    if true_variables is None:
        yield "null"
        return
    yield "["
    for place, piece in enumerate(_literals(true_variables, variables)):
        yield (", " if place else "") + json.dumps(piece)[1:-1]
    yield "]"


def _literals(true_variables: tuple[int, ...], variables: int) -> Iterator[list[int]]:
    """A model a piece at a time, since a few clauses may declare millions of variables."""
    for first in range(1, variables + 1, _VARIABLES_AT_ONCE):
        end = min(first + _VARIABLES_AT_ONCE, variables + 1)
        piece = list(range(-first, -end, -1))
        for at in range(bisect_left(true_variables, first), bisect_left(true_variables, end)):
            piece[true_variables[at] - first] = true_variables[at]
        yield piece


def _value_lines(true_variables: tuple[int, ...], variables: int) -> Iterator[str]:
    text = ""
    for piece in _literals(true_variables, variables):
        text += " %d" * len(piece) % tuple(piece)
        start, lines = 0, []
        while len(text) - start >= _LINE_WIDTH:
            cut = text.rfind(" ", start, start + _LINE_WIDTH)
            lines.append(f"v{text[start:cut]}\n")
            start = cut
        text = text[start:]
        yield "".join(lines)
    yield f"v{text} 0\n" if len(text) + 3 <= _LINE_WIDTH else f"v{text}\nv 0\n"
