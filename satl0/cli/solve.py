"""satl0 solve"""

import sys
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from satl0.base.errors import OutOfTime
from satl0.base.progress import no_progress
from satl0.base.status import REASONS, Stop
from satl0.cli import shared, supervisor
from satl0.cli.listing import ListPrinter, project_flag
from satl0.cli.naming import read_as
from satl0.cli.printing import Printer
from satl0.solving.answer import Answer, PartlyWritten, Status
from satl0.solving.options import FLAGS, Options

if TYPE_CHECKING:
    from satl0.formula.formula import Formula


@click.command("solve")
@click.argument("file", default="-")
@shared.solve_flags(*(name for name in FLAGS if name != "project"))
@project_flag(FLAGS["project"].help)
@shared.reading_flags
@shared.json_flag
@shared.quiet_flag
@click.option(
    "-v", "--verbose", is_flag=True, help="Print the teaching's details and each phase's time."
)
@click.option("-n", "--no-model", is_flag=True, help="Print no v lines.")
def command(
    file: str,
    format: str | None,
    mode: str | None,
    strict: bool,
    relaxed: bool,
    as_json: bool,
    quiet: bool,
    verbose: bool,
    no_model: bool,
    witness: str | None,
    **flags: Any,
) -> None:
    """Solve a DIMACS or DLX file, or standard input.

    By default the engines find a model, a teacher builds a curriculum around it, and a new student
    learns it and solves the instance by l1. PySAT checks every model. A flag for the teacher or
    the student implies --method curriculum.

    The output follows the SAT Competition: `c` lines are comments, `s` gives the status, and `v`
    the model. The time limit, Ctrl-C and SIGTERM print the best answer so far.

    Exit code: 10 satisfiable, 20 unsatisfiable, 0 unknown, 1 error, 2 wrong usage, or 128 plus the
    number of a signal that left no answer.

    \b
    Examples:
      satl0 solve instances/examples/3sat-sat.cnf
      satl0 solve --fast --time 10 instances/examples/1in3-sat.cnf
    """
    if quiet and verbose:
        raise click.UsageError("-q and -v contradict each other; drop one")
    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("name a DIMACS file, or pipe one in")
    options = Options(witness=[] if witness else None, **flags)
    plain = Printer(as_json, quiet, verbose, no_model, options.core, options.teaches_by_default)
    printer = ListPrinter(plain) if options.models else plain
    deadline = supervisor.deadline_for(options.time)
    options.require_writable(file, witness, *flags["student"])

    def show(answer: Answer) -> int:
        code = printer.show(answer)
        _warn_of_unwritten_files(options, answer)
        return code

    supervisor.if_stopped(lambda why: show(_unread(why)), deadline)

    from satl0.solving.books import Books
    from satl0.solving.request import Request, Stopwatch
    from satl0.solving.steps import carry_out, stream_models

    books = Books()

    def warn(message: str) -> None:
        books.story.append(message)
        shared.warn(message)

    scrolls = options.models and sys.stdout.isatty()  # the models would run over a progress bar
    try:
        with nullcontext(no_progress) if scrolls else shared.progress_bar() as progress:
            progress("reading", 0, None)
            with (stopwatch := Stopwatch()).timing("read"):
                formula = shared.read_instance(file, mode, strict, relaxed, deadline, format=format)
                options = replace(options, witness=shared.read_witness(witness))
            books.story += _describe(formula, mode, options)
            request = Request(formula, options, deadline, warn, progress, stopwatch)
            supervisor.if_stopped(lambda why: show(books.answer(request, why)), deadline)
            if isinstance(printer, ListPrinter):
                with closing(stream_models(request, books)) as batches:
                    for batch in batches:
                        with supervisor.printing_a_part():
                            printer.add(batch, books.answer(request))
                answer = books.answer(request)
            else:
                answer = carry_out(request, books)
    except OutOfTime:
        answer = _unread(Stop.TIME_LIMIT)
    except PartlyWritten as error:
        supervisor.begin_final_output()
        printer.show(error.answer)
        raise
    supervisor.begin_final_output()
    sys.exit(show(answer))


def _unread(why: Stop) -> Answer:
    return Answer(Status.UNKNOWN, reason=f"{REASONS[why]} while reading", stopped=why)


def _warn_of_unwritten_files(options: Options, answer: Answer) -> None:
    if options.save_student and (answer.stopped or answer.status != Status.SAT):
        shared.warn(f"no student was saved: {answer.reason or answer.status}")
    if options.proof and answer.status == Status.UNSAT and not answer.proof:
        shared.warn(f"no proof was written: {answer.reason}")


def _describe(formula: "Formula", mode: str | None, options: Options) -> Iterator[str]:
    from satl0.formats.hints import hints

    yield read_as(formula, mode)
    yield from hints(formula, mode)
    if options.assume:
        yield "assuming: " + " ".join(map(str, options.assume))
