"""satl0 convert"""

from typing import Any

import click

from satl0.base.files import file_or_stdout, require_writable
from satl0.cli import shared
from satl0.formats.table import DEFAULT_FORMAT, FORMATS

_OTHER_FORMATS = [name for name in FORMATS if name != DEFAULT_FORMAT]


@click.command("convert")
@click.argument("file")
@click.option(
    "--to",
    "stage",
    required=True,
    type=click.Choice(["cnf", "1in3", "npz", "mtx", *_OTHER_FORMATS]),
    help="Plain CNF, 1-in-3-SAT, the linear system for SciPy or as Matrix Market, or Knuth's DLX.",
)
@click.option("-o", "--out", default="-", metavar="OUT", help="Default: standard output.")
@shared.assume_flag
@shared.reading_flags
def command(file: str, stage: str, out: str, assume: list[int], **reading: Any) -> None:
    """Export a stage of the reduction.

    `--to cnf` encodes exactly-one, at-most and XOR constraints as clauses, with new variables.
    With --assume, `--to cnf` is the formula that a DRAT proof under the same assumptions refutes.

    \b
    Example:
      satl0 convert instances/examples/3sat-sat.cnf --to 1in3 -o reduced.cnf
    """
    from satl0.formats.export import export

    if out != "-":
        require_writable(out, file)
    formula = shared.read_instance(file, **reading).assuming(assume)
    with file_or_stdout(out) as target:
        export(formula, stage, target)
