"""Flags and habits that several commands have in common."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import click

from satl0.base.deadline import NEVER, Deadline
from satl0.base.errors import OptionError
from satl0.base.limits import MAX_JOBS, MAX_SEED
from satl0.cli.supervisor import clean_ups
from satl0.solving.options import CHOICES

if TYPE_CHECKING:
    from satl0.formula.formula import Formula
    from satl0.solving.run import Progress

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Count(click.IntRange):
    """A whole number in a range. Anything else is refused in one line."""

    def __init__(self, most: int, least: int = 1) -> None:
        super().__init__(least, most)

    def fail(self, message: str, param: click.Parameter | None = None, ctx: Any = None) -> NoReturn:
        flag = "/".join(param.opts) if param else "the value"
        raise OptionError(f"{flag} must be a whole number from {self.min} to {self.max:,}")


class Real(click.FloatRange):
    """A number in a range. Click's own lets nan through, since it lies outside no range."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("nan is not a number", param, ctx)
        return number

    def fail(self, message: str, param: click.Parameter | None = None, ctx: Any = None) -> NoReturn:
        raise OptionError(f"{'/'.join(param.opts) if param else 'the value'}: {message}")


SEED = Count(MAX_SEED, least=0)


def flags(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def choice(name: str, help: str) -> Decorator:
    return click.option(f"--{name}", type=click.Choice(CHOICES[name]), help=help)


def time_flag(help: str, default: float | None = None) -> Decorator:
    def positive(_context: click.Context, _flag: click.Parameter, seconds: float | None) -> Any:
        if seconds is not None and not 0 <= seconds < math.inf:
            raise click.BadParameter("give a number of seconds, such as 10 or 0.5")
        return seconds

    return click.option(
        "--time",
        type=float,
        metavar="SECONDS",
        default=default,
        show_default=True,
        callback=positive,
        help=help,
    )


def jobs_flag(help: str) -> Decorator:
    return click.option("--jobs", type=Count(MAX_JOBS), default=1, metavar="N", help=help)


seed_flag = click.option(
    "--seed", type=SEED, default=0, metavar="N", help="Fixes all random choices."
)


def _literals(_context: click.Context, _flag: click.Parameter, texts: tuple[str, ...]) -> list[int]:
    words = " ".join(texts).replace(",", " ").split()
    words = words[:-1] if words[-1:] == ["0"] else words
    if not all(re.fullmatch(r"[+-]?0*[1-9][0-9]{0,17}", word) for word in words):
        raise click.BadParameter('give non-zero integers, such as "1 -2" or 1,-2')
    return list(map(int, words))


assume_flag = click.option(
    "--assume",
    metavar="LITERALS",
    multiple=True,
    callback=_literals,
    help='Add these literals as unit clauses: "1 -2" or 1,-2.',
)

reading_flags = flags(
    click.option(
        "--mode",
        type=click.Choice(["cnf", "1in3"]),
        help='1in3 reads each line as "exactly one of these". Default: what the header says.',
    ),
    click.option("--strict", is_flag=True, help="Make warnings about the file errors."),
    click.option("--relaxed", is_flag=True, help="Accept a file that looks truncated."),
)

teacher_flags = flags(
    choice("curriculum", "The kind of tree. Default: III."),
    choice("fill", "The other columns in Curriculum III. Default: assignments."),
    click.option("--depth", type=int, metavar="N", help="The tree's depth. Default: 2."),
    click.option("--samples", type=int, metavar="N", help="Samples for each node."),
    click.option("--witness", metavar="FILE", help="A solver's output with the teacher's model."),
)


def read_instance(
    path: str, mode: str | None, strict: bool, relaxed: bool, deadline: Deadline = NEVER
) -> "Formula":
    """Read a formula, and pass its warnings on."""
    from satl0.formats.read import read

    formula = read(path, mode, strict=strict, relaxed=relaxed, deadline=deadline)
    for warning in formula.warnings:
        click.echo(f"Warning: {warning}", err=True)
    return formula


def read_witness(path: str | None) -> list[int] | None:
    from satl0.formats.solution import parse_model, read_text

    return None if path is None else parse_model(read_text(path), path)


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar on standard error if that is a terminal, which leaves no trace."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("starting", total=None)
    clean_ups.append(bar.stop)
    try:
        with bar:
            yield lambda what, done, total: bar.update(
                task, description=what, completed=done, total=total
            )
    finally:
        clean_ups.remove(bar.stop)
