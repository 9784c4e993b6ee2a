"""Print models as they are found, and read the flag that says on what they differ."""

import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import IO

import click

from satl0.cli import shared
from satl0.cli.printing import EXIT_CODES, Printer, credit_comments, json_model, time_comments
from satl0.cli.sentences import checkers
from satl0.solving.answer import Answer, Batch

_FINDERS_AT_ONCE = 1 << 12


def project_flag(help: str) -> shared.Decorator:
    return click.option("--project", metavar="VARS|file", callback=_projection, help=help)


def _projection(_context: click.Context, _flag: click.Parameter, text: str | None) -> object:
    if text is None or text == "file":
        return text
    words = text.replace(",", " ").split()
    variables = words[:-1] if words[-1:] == ["0"] else words
    if not words or not all(re.fullmatch(r"0*[1-9][0-9]{0,17}", word) for word in variables):
        raise click.BadParameter('give variables, such as "1 2" or 1,2, or the word file')
    return list(map(int, variables))


class ListPrinter:
    """Prints each batch at once and keeps no model. `show` then ends the output properly."""

    def __init__(self, printer: Printer) -> None:
        self._printer = printer
        self._runs: list[tuple[str, int]] = []  # a finder, and how many it found in a row
        self._told = 0  # lines of the story

    def add(self, batch: Batch, answer: Answer) -> None:
        """`answer` is the one so far."""
        models, finder = batch
        sys.stdout.writelines((self._json if self._printer.as_json else self._lines)(batch, answer))
        sys.stdout.flush()
        earlier = self._runs.pop()[1] if self._runs and self._runs[-1][0] == finder else 0
        self._runs.append((finder, earlier + len(models)))

    def show(self, answer: Answer) -> int:
        """Print how the list ended, and give the exit code."""
        printer = self._printer
        sys.stdout.writelines(self._json_end(answer) if printer.as_json else self._end(answer))
        sys.stdout.flush()
        if printer.quiet and not printer.as_json and answer.stopped and self._runs:
            shared.warn(f"the list is incomplete: {answer.reason}")
        return EXIT_CODES[answer.status]

    def _lines(self, batch: Batch, answer: Answer) -> Iterator[str]:
        if not self._runs:
            yield from self._beginning(answer)
        for true_variables in batch[0]:
            yield from self._printer.model_lines(answer, true_variables)

    def _beginning(self, answer: Answer) -> Iterator[str]:
        self._told = len(answer.story)
        yield from self._printer.comments([*answer.story, *credit_comments(answer)])
        yield f"s {answer.status}\n"

    def _end(self, answer: Answer) -> Iterator[str]:
        if not self._runs:
            yield from self._beginning(answer)
        yield from self._printer.comments(self._summary(answer))

    def _summary(self, answer: Answer) -> Iterator[str]:
        yield from answer.story[self._told :]
        if answer.reason:
            yield f"reason: {answer.reason}"
        finders = Counter[str]()
        for finder, count in self._runs:
            finders[finder] += count
        credit = "".join(f", {count} by {finder}" for finder, count in finders.items())
        extent = "complete" if answer.complete else "incomplete: there may be more"
        yield f"models: {finders.total()}{credit}; the list is {extent}"
        if answer.complete and self._runs:
            yield f"completeness checked by: {checkers(answer.complete_checked_by)}"
        yield from time_comments(answer)

    def _json(self, batch: Batch, answer: Answer) -> Iterator[str]:
        """The models come first, since the other fields are only known at the end."""
        if self._printer.no_model:
            return
        for place, true_variables in enumerate(batch[0]):
            is_first = not (place or self._runs)
            yield '{"models": [' if is_first else ", "
            yield from json_model(true_variables, answer.variables)
            if answer.names:
                names = json.dumps(answer.names.chosen(true_variables))
                self._chosen.write(names if is_first else f", {names}")

    @cached_property
    def _chosen(self) -> IO[str]:
        """Only one field can be printed as it grows, so the models' names wait on disk."""
        return tempfile.TemporaryFile("w+")

    def _json_end(self, answer: Answer) -> Iterator[str]:
        no_model = self._printer.no_model
        yield '{"models": null' if no_model else "]" if self._runs else '{"models": []'
        if answer.names and not no_model:
            yield ', "models_chosen": ['
            with self._chosen as chosen:
                chosen.seek(0)
                yield from iter(lambda: chosen.read(1 << 16), "")
            yield "]"
        yield ', "models_found_by": ['
        separator = ""
        for finder, count in self._runs:
            for done in range(0, count, _FINDERS_AT_ONCE):
                yield separator + json.dumps([finder] * min(_FINDERS_AT_ONCE, count - done))[1:-1]
                separator = ", "
        yield f'], "complete": {json.dumps(answer.complete)}'
        yield f', "complete_checked_by": {json.dumps(answer.complete_checked_by)}, '
        yield from self._printer.json_fields(answer)
        yield "}\n"
