"""satl0 convert"""

import sys

import click

from satl0.cli import shared
from satl0.files import require_writable, whole_file


@click.command("convert")
@click.argument("file")
@click.option(
    "--to",
    "stage",
    required=True,
    type=click.Choice(["cnf", "1in3", "npz", "mtx"]),
    help="Plain CNF, 1-in-3-SAT, or the linear system for SciPy or as Matrix Market.",
)
@click.option("-o", "--out", default="-", metavar="OUT", help="Default: standard output.")
@shared.reading_flags
def command(file: str, stage: str, out: str, mode: str | None, strict: bool, relaxed: bool) -> None:
    """Export a stage of the reduction.

    \b
    Example:
      satl0 convert instances/examples/3sat-sat.cnf --to 1in3 -o reduced.cnf
    """
    from satl0.reduction.export import export

    if out == "-":
        export(shared.read_instance(file, mode, strict, relaxed), stage, sys.stdout.buffer)
        return
    require_writable(out, file)
    formula = shared.read_instance(file, mode, strict, relaxed)
    with whole_file(out) as target:
        export(formula, stage, target)
