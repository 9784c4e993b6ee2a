"""satl0 solve"""

import sys
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING, Any

import click

from satl0.base.errors import OutOfTime
from satl0.base.status import REASONS, Stop
from satl0.cli import shared, supervisor
from satl0.cli.printing import Printer
from satl0.solving.answer import Answer, PartlyWritten, Status
from satl0.solving.options import CHOICES, Options

if TYPE_CHECKING:
    from satl0.formula.formula import Formula


@click.command("solve")
@click.argument("file", default="-")
@shared.time_flag("A limit for the whole run.")
@shared.seed_flag
@shared.reading_flags
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("-q", "--quiet", is_flag=True, help="Print no c lines.")
@click.option("-v", "--verbose", is_flag=True, help="Print the time of each phase too.")
@click.option("-n", "--no-model", is_flag=True, help="Print no v lines.")
@click.option("--fast", is_flag=True, help="Only the answer: teach no student.")
@click.option("--no-cdcl", is_flag=True, help="Use satl0's own engines alone.")
@click.option(
    "--student", "students", metavar="FILE", multiple=True, help="Try a stored student first."
)
@shared.choice("method", "Run this one method, with no fallback.")
@shared.assume_flag
@click.option(
    "--models",
    metavar="N|all",
    type=lambda text: int(text) if text.isdecimal() else text,
    help="List so many distinct models. Teaches no student.",
)
@click.option("--proof", metavar="FILE", help="If UNSAT, write DRAT or a certificate here.")
@click.option(
    "--proof-format",
    type=click.Choice(CHOICES["proof_format"]),
    help="Default: drat for a file named *.drat, else whichever the finder has.",
)
@click.option("--no-confirm", is_flag=True, help="Ask no second solver about CDCL's UNSAT.")
@shared.teacher_flags
@shared.choice("factor", "How the student factors. Default: group for III, else l4.")
@shared.choice("l1", "The student's l1 solver. Default: batch.")
@click.option("--save-student", metavar="FILE", help="Store the student that was taught.")
def command(
    file: str,
    time: float | None,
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
    """Solve a DIMACS file, or standard input.

    By default the engines find a model, a teacher builds a curriculum around it, and a new student
    learns it and solves the instance by l1. PySAT checks every model. A flag for the teacher or
    the student implies --method curriculum.

    Exit code: 10 satisfiable, 20 unsatisfiable, 0 unknown, 1 error, 2 wrong usage.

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
    printer, deadline = Printer(as_json, quiet, verbose, no_model), supervisor.deadline_for(time)
    options.require_writable(file, witness, *flags["students"])

    def show(answer: Answer) -> int:
        code = printer.show(answer)
        if options.save_student and (answer.stopped or answer.status != Status.SAT):
            _warn(f"no student was saved: {answer.reason or answer.status}")
        if options.proof and answer.status == Status.UNSAT and not answer.proof:
            _warn(f"no proof was written: {answer.reason}")
        return code

    def unread(why: Stop) -> Answer:
        return Answer(Status.UNKNOWN, reason=f"{REASONS[why]} while reading", stopped=why)

    supervisor.if_stopped(lambda why: show(unread(why)), deadline)

    from satl0.formats.hints import hints
    from satl0.solving.run import Run
    from satl0.solving.steps import carry_out

    try:
        with shared.progress_bar() as progress:
            progress("reading", 0, None)
            started = perf_counter()
            formula = shared.read_instance(file, mode, strict, relaxed, deadline)
            options = replace(options, witness=shared.read_witness(witness))
            run = Run(
                formula,
                options,
                deadline,
                progress,
                _warn,
                story=[_describe(formula, mode), *hints(formula, mode)],
            )
            if options.assume:
                run.story.append("assuming: " + " ".join(map(str, options.assume)))
            run.seconds["read"] = perf_counter() - started
            supervisor.if_stopped(lambda why: show(run.answer(why)), deadline)
            answer = carry_out(run)
    except OutOfTime:
        answer = unread(Stop.TIME_LIMIT)
    except PartlyWritten as error:
        supervisor.take_the_floor()
        printer.show(error.answer)
        raise
    supervisor.take_the_floor()
    sys.exit(show(answer))


def _warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def _describe(formula: "Formula", mode: str | None) -> str:
    if formula.exactly_one or mode == "1in3":
        rows = f"{len(formula.exactly_one)} exactly-one constraints"
        return f"read as 1in3: {formula.variables} variables, {rows}"
    return f"read as cnf: {formula.variables} variables, {len(formula.clauses)} OR clauses"
