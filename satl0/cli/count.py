"""satl0 count"""

import json
import math
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from satl0.base.errors import OutOfTime
from satl0.base.status import REASONS, Stop
from satl0.cli import shared, supervisor
from satl0.cli.listing import project_flag
from satl0.cli.printing import EXIT_CODES
from satl0.cli.sentences import duration

if TYPE_CHECKING:
    from satl0.solving.counts.result import Count

_HOW = {
    "rank": "The constraints are equations modulo 2 (XORs), whose rank gives the count.",
    "ganak": "Ganak, a model counter that is independent of satl0, counted the models.",
}
_BY_LISTING = "The search went on until no other model was left."


@click.command("count")
@click.argument("file", default="-")
@shared.solve_flags("time", "jobs", "assume")
@project_flag("Count models that differ on these variables. Default: the file's own, or all.")
@shared.reading_flags
@shared.json_flag
def command(
    file: str,
    time: float | None,
    jobs: int | None,
    assume: list[int],
    project: list[int] | str | None,
    format: str | None,
    mode: str | None,
    strict: bool,
    relaxed: bool,
    as_json: bool,
) -> None:
    """Count the models of a file, or of standard input.

    XOR systems are counted by their rank, exact covers by exhaustive search, and other formulas
    by Ganak, or by listing their models if that ends first or Ganak is not installed.
    The file's projection and multiplier are followed, and a file with weights is refused.
    A count can't be checked. One that is cut short is a lower bound.

    Exit code: 10 satisfiable, 20 unsatisfiable, 0 unknown, 1 error, 2 wrong usage.

    \b
    Example:
      satl0 count instances/examples/1in3-sat.cnf
    """
    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("name a file, or pipe one in")
    deadline = supervisor.deadline_for(time)

    from satl0.solving.counts.count import count_options
    from satl0.solving.counts.result import Count
    from satl0.solving.counts.tally import Tally
    from satl0.solving.request import Request, Stopwatch

    stopwatch = Stopwatch()

    def show(count: Count) -> int:
        sys.stdout.writelines(_json(count) if as_json else _lines(count))
        sys.stdout.flush()
        return EXIT_CODES[count.status]

    def unread(why: Stop) -> Count:
        reason = f"{REASONS[why]} while reading"
        seconds = stopwatch.reading()["total"]
        return Count(seconds=seconds, projected=project is not None, reason=reason, stopped=why)

    supervisor.if_stopped(lambda why: show(unread(why)), deadline)
    try:
        with shared.progress_bar() as progress:
            progress("reading", 0, None)
            with stopwatch.timing("read"):
                formula = shared.read_instance(file, mode, strict, relaxed, deadline, format=format)
            options = count_options(formula, project, assume, time, jobs)
            request = Request(formula, options, deadline, shared.warn, stopwatch=stopwatch)
            tally = Tally.as_the_file_asks(request)
            supervisor.if_stopped(lambda why: show(tally.so_far(why)), deadline)
            progress("counting", 0, None)
            count = tally.finish()
    except OutOfTime:
        count = unread(Stop.TIME_LIMIT)
    supervisor.begin_final_output()
    sys.exit(show(count))


def _lines(count: "Count") -> Iterator[str]:
    """The Model Counting Competition's format, in which `c o` starts a solver's own remark."""
    from satl0.solving.counts.result import in_digits

    if count.found_by:
        yield f"c o found by: {count.found_by}\n"
        if count.complete and count.count:
            yield f"c o   {_HOW.get(count.found_by, _BY_LISTING)}\n"
    if count.multiplier != 1:
        yield f"c o multiplied by {in_digits(count.multiplier)}, as the file asks\n"
    yield "c o checked by: nobody; a count can't be checked\n"
    if count.reason:
        yield f"c o reason: {count.reason}\n"
    yield f"c o time: {duration(count.seconds)}\n"
    yield f"s {count.status}\n"
    yield f"c s type {'pmc' if count.projected else 'mc'}\n"
    if count.complete:
        yield f"c s log10-estimate {math.log10(count.count) if count.count else -math.inf}\n"
        yield f"c s exact arb int {count.digits}\n"
    else:
        yield f"c o the count is unfinished; a lower bound is {count.digits}\n"


def _json(count: "Count") -> Iterator[str]:
    from satl0.solving.counts.result import in_digits

    others: dict[str, object] = {
        "complete": count.complete,
        "found_by": count.found_by,
        "seconds": round(count.seconds, 6),
        "checked_by": [],
        "projected": count.projected,
        "reason": count.reason,
        "stopped": count.stopped,
    }
    # `json` would refuse a long integer.
    start = f'"status": "{count.status}", "count": {count.digits}'
    yield f'{{{start}, {json.dumps(others)[1:-1]}, "multiplier": {in_digits(count.multiplier)}}}\n'
