"""The flags, the reading of files and the progress bar that several commands have in common."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import click

from satl0.base.errors import OptionError
from satl0.base.limits import MAX_COLOURS, MAX_JOBS, MAX_SEED
from satl0.base.progress import Progress, no_progress
from satl0.cli.supervisor import clean_ups
from satl0.formats.modes import MODES
from satl0.formats.table import FORMATS
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.loading import load
from satl0.solving.options import FLAGS, Options, spelt

if TYPE_CHECKING:
    from satl0.formula.formula import Formula
    from satl0.formula.graph import Graph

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


def time_flag(help: str, default: float | None = None) -> Decorator:
    return click.option("--time", default=default, show_default=True, help=help, **_PARSING["time"])


def seed_flag(help: str) -> Decorator:
    return click.option("--seed", metavar="N", help=help, **_PARSING["seed"])


def jobs_flag(help: str) -> Decorator:
    return click.option("--jobs", type=Count(MAX_JOBS), default=1, metavar="N", help=help)


def colours_flag(help: str) -> Decorator:
    return click.option("--colours", "--colors", type=Count(MAX_COLOURS), metavar="K", help=help)


def _seconds(_context: click.Context, _flag: click.Parameter, seconds: float | None) -> Any:
    if seconds is not None and not 0 <= seconds < math.inf:
        raise click.BadParameter("give a number of seconds, such as 10 or 0.5")
    return seconds


def _literals(_context: click.Context, _flag: click.Parameter, texts: tuple[str, ...]) -> list[int]:
    words = " ".join(texts).replace(",", " ").split()
    words = words[:-1] if words[-1:] == ["0"] else words
    if not all(re.fullmatch(r"[+-]?0*[1-9][0-9]{0,17}", word) for word in words):
        raise click.BadParameter('give non-zero integers, such as "1 -2" or 1,-2')
    return list(map(int, words))


# The options whose text needs more than their declaration says.
_PARSING: dict[str, dict[str, Any]] = {
    "time": {"type": float, "metavar": "SECONDS", "callback": _seconds},
    "seed": {"type": SEED, "default": 0},
    "student": {"multiple": True},
    "assume": {"multiple": True, "callback": _literals},
    "models": {"type": lambda text: int(text) if text.isdecimal() else text},
}


def solve_flags(*names: str) -> Decorator:
    """The flags for these options of a solve, as `Options` declares them."""
    return flags(*map(_solve_flag, names))


def _solve_flag(name: str) -> Decorator:
    flag = FLAGS[name]
    settings: dict[str, Any] = {"help": flag.help, "metavar": flag.metavar}
    if flag.choices:
        settings["type"] = click.Choice(flag.choices)
    elif flag.most:
        settings["type"] = Count(flag.most)
    elif getattr(Options, name) is False:
        settings["is_flag"] = True
    return click.option(spelt(name), **settings | _PARSING.get(name, {}))


assume_flag = solve_flags("assume")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
quiet_flag = click.option("-q", "--quiet", is_flag=True, help="Print no c lines.")

reading_flags = flags(
    click.option(
        "--format",
        type=click.Choice(list(FORMATS)),
        help="Default: dlx for a name that ends in .dlx, and dimacs for any other.",
    ),
    click.option(
        "--mode",
        type=click.Choice(list(MODES)),
        help='1in3 reads each line as "exactly one of these". Default: what the header says.',
    ),
    click.option("--strict", is_flag=True, help="Make warnings about the file errors."),
    click.option(
        "--relaxed",
        is_flag=True,
        help="Accept a file that looks truncated, lacks its zeros, or has a stray empty clause.",
    ),
)


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def read_instance(
    path: str,
    mode: str | None,
    strict: bool,
    relaxed: bool,
    deadline: Deadline = NEVER,
    *,
    format: str | None,
) -> "Formula":
    """Read a formula, and pass its warnings on."""
    read = load("satl0.formats.read:read")
    formula = read(path, mode, format=format, strict=strict, relaxed=relaxed, deadline=deadline)
    for warning in formula.warnings:
        warn(warning)
    return formula


def read_formula_or_graph(path: str, **reading: Any) -> "Formula | Graph":
    """Read whichever the file holds, and pass its warnings on."""
    from satl0.formats import formula_or_graph

    found = formula_or_graph.read_formula_or_graph(path, **reading)
    for warning in found.warnings:
        warn(warning)
    return found


def read_witness(path: str | None) -> list[int] | None:
    if path is None:
        return None
    from satl0.formats.solution import parse_model, read_text

    return parse_model(read_text(path), path)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error if that is a terminal, which leaves no trace."""
    if not sys.stderr.isatty():
        yield no_progress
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
