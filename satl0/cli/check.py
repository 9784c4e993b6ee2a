"""satl0 check"""

import sys
from typing import Any

import click

from satl0.cli import shared


@click.command("check")
@click.argument("file")
@click.argument("solution")
@shared.assume_flag
@shared.reading_flags
def command(file: str, solution: str, assume: list[int], **reading: Any) -> None:
    """Check a solver's model of FILE with PySAT, or a certificate. Exit code: 0 valid, 1 not.

    SOLUTION holds competition lines, MiniSat's result, bare literals, satl0's JSON, or a
    certificate from `solve --proof`; "-" is standard input. It may be compressed. Of several
    models, every one is checked.

    \b
    Example:
      satl0 solve f.cnf | satl0 check f.cnf -
    """
    from satl0.checker.certificate import certificate_error
    from satl0.checker.model import CHECKER, first_model_error
    from satl0.formats.solution import parse_models, read_text
    from satl0.proof.certificate import FORMAT, Certificate

    formula = shared.read_instance(file, **reading).assuming(assume)
    text = read_text(solution)
    if text.lstrip().startswith("{") and f'"{FORMAT}"' in text:
        problem = certificate_error(formula, Certificate.parse(text, solution))
        verdict = "the certificate refutes the formula"
    else:
        models = parse_models(text, solution)
        problem = None
        if failed := first_model_error(formula, models):
            number, problem = failed
            if len(models) > 1:
                problem = f"model {number} of {len(models)}: {problem} ({number} checked)"
        checked = "model" if len(models) == 1 else f"{len(models)} models"
        verdict = f"{checked} checked by {CHECKER}"
    click.echo(f"invalid: {problem}" if problem else f"valid: {verdict}")
    sys.exit(1 if problem else 0)
