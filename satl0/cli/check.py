"""satl0 check"""

import sys

import click

from satl0.cli import shared


@click.command("check")
@click.argument("file")
@click.argument("solution")
@shared.reading_flags
def command(file: str, solution: str, mode: str | None, strict: bool, relaxed: bool) -> None:
    """Have PySAT check a solver's model of FILE. Exit code: 0 valid, 1 not.

    SOLUTION holds competition lines, MiniSat's result, bare literals or satl0's JSON; "-" is
    standard input.

    \b
    Example:
      satl0 solve f.cnf | satl0 check f.cnf -
    """
    from satl0.checker.model import CHECKER, fault
    from satl0.formula.solution import parse_model, read_text

    formula = shared.read_instance(file, mode, strict, relaxed)
    problem = fault(formula, parse_model(read_text(solution), solution))
    click.echo(f"invalid: {problem}" if problem else f"valid: model checked by {CHECKER}")
    sys.exit(1 if problem else 0)
