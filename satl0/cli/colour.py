"""satl0 colour"""

import os
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING

import click

from satl0.base.errors import OptionError, OutOfTime
from satl0.base.files import require_writable
from satl0.base.progress import no_progress
from satl0.base.status import Stop
from satl0.bench.text import printable
from satl0.cli import shared, supervisor
from satl0.cli.colour_printing import ColourPrinter, outcome
from satl0.inspection import pictures
from satl0.solving.answer import PartlyWritten

if TYPE_CHECKING:
    from satl0.inspection.bounds_figure import Moment
    from satl0.solving.colouring.bounds import Bounds
    from satl0.solving.colouring.result import Colouring


@click.command("colour")
@click.argument("file", default="-", metavar="[GRAPH]")
@shared.colours_flag("Ask whether so many colours will do. Default: look for the fewest.")
@shared.solve_flags("time", "jobs", "seed")
@click.option("--proof", metavar="FILE", help="Write the lower bound's certificate here.")
@click.option(
    "--plot",
    metavar="FILE",
    help="Draw the bounds and the l1 value against time. The suffix sets the format.",
)
@shared.json_flag
@shared.quiet_flag
@click.option("-n", "--no-model", is_flag=True, help="Print no l lines.")
def command(
    file: str,
    colours: int | None,
    time: float | None,
    jobs: int | None,
    seed: int,
    proof: str | None,
    plot: str | None,
    as_json: bool,
    quiet: bool,
    no_model: bool,
) -> None:
    """Colour a DIMACS graph, from a file or from standard input.

    A lower and an upper bound on the colours are shown as they close in, and each is checked.
    The time limit or Ctrl-C gives the best so far. The colouring is printed as lines of the form
    `l VERTEX COLOUR`. The spelling `color` is accepted too.

    Exit code: 10 coloured, 20 too few --colours, 0 unknown, 1 error, 2 wrong usage.

    \b
    Examples:
      satl0 colour exams.col --time 60 --proof bound.json --plot bounds.png
      satl0 colour exams.col --colours 12
    """
    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("name a DIMACS graph, or pipe one in")
    deadline = supervisor.deadline_for(time)
    if plot is not None:
        _require_drawable(plot, file, proof)

    from satl0.formats.graph import read_graph
    from satl0.solving.colouring.run import Run

    run = Run(colours, jobs=jobs, seed=seed, proof=proof, source=file, warn=shared.warn)
    printer = ColourPrinter(as_json, quiet, no_model)
    moments: list[Moment] = []

    def watch(bounds: "Bounds") -> None:
        with supervisor.printing_a_part():
            if plot is not None:
                moments.append(_moment(bounds, run.seconds))
            if colours is None:
                printer.show_changes(bounds, run.seconds)

    def finish(stopped: Stop | None) -> int:
        bounds = run.bounds  # read only once, since the search may still be changing them
        try:
            result = run.conclude(bounds, stopped)
        except PartlyWritten as error:
            printer.show(error.answer, bounds)
            raise
        code = printer.show(result, bounds)
        if plot is not None:
            _draw([*moments, _moment(bounds, result.seconds)], result, file, plot)
        return code

    supervisor.if_stopped(finish, deadline)
    scrolls = printer.has_comments and sys.stdout.isatty()  # the lines would run over a bar
    stopped = None
    try:
        with nullcontext(no_progress) if scrolls else shared.progress_bar() as progress:
            progress("reading", 0, None)
            graph = read_graph(file, deadline)
            with supervisor.printing_a_part():
                printer.show_graph(graph)
            progress("colouring", 0, None)
            run.search(graph, deadline, watch)
    except OutOfTime:
        stopped = Stop.TIME_LIMIT
    supervisor.begin_final_output()
    sys.exit(finish(stopped))


def _require_drawable(plot: str, file: str, proof: str | None) -> None:
    pictures.picture_format(plot)
    require_writable(plot, file)
    if proof is not None and os.path.realpath(proof) == os.path.realpath(plot):
        raise OptionError("--proof and --plot name the same file; choose another name for one")


def _moment(bounds: "Bounds", seconds: float) -> "Moment":
    return seconds, bounds.lower.colours, bounds.upper.colours if bounds.upper else None, bounds.l1


def _draw(moments: list["Moment"], result: "Colouring", file: str, plot: str) -> None:
    from satl0.inspection.bounds_figure import draw_bounds

    name = "standard input" if file == "-" else printable(os.path.basename(file))
    pictures.save(draw_bounds(moments, result.colours, name, outcome(result)), plot)
