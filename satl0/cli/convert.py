"""satl0 convert"""

from typing import TYPE_CHECKING, Any

import click

from satl0.base.errors import OptionError
from satl0.base.files import file_or_stdout, require_writable
from satl0.cli import shared
from satl0.formats.table import DEFAULT_FORMAT, FORMATS

if TYPE_CHECKING:
    from satl0.formula.formula import Formula
    from satl0.formula.graph import Graph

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
@shared.colours_flag("For a graph: the number of colours that its formula allows.")
@shared.assume_flag
@shared.reading_flags
def command(
    file: str, stage: str, out: str, colours: int | None, assume: list[int], **reading: Any
) -> None:
    """Write a formula in another format, or as its linear system.

    cnf, 1in3 and dlx keep the answer and the count. Each variable keeps its number, and if new
    ones are needed, a `c p show` line lists the old. dlx can't hold XORs, a projection, a
    multiplier or weights. mtx and npz (for scipy.sparse.load_npz) hold the matrix A; b is all ones.

    With --assume, `--to cnf` is the formula that a DRAT proof under the same assumptions refutes.

    With --colours K, FILE is a DIMACS graph, and variable K(v - 1) + c means that vertex v may take
    colour c. A model may allow a vertex several colours, so models can outnumber colourings.

    \b
    Example:
      satl0 convert instances/examples/3sat-sat.cnf --to 1in3 -o reduced.cnf
    """
    from satl0.formats.export import export

    if out != "-":
        require_writable(out, file)
    formula, remarks = _as_formula(shared.read_formula_or_graph(file, **reading), colours)
    formula = formula.assuming(assume)
    with file_or_stdout(out) as target:
        export(formula, stage, target, remarks)


def _as_formula(source: "Formula | Graph", colours: int | None) -> tuple["Formula", list[str]]:
    """Also gives the comments that say what its variables mean."""
    from satl0.formula.graph import Graph
    from satl0.reduction.colouring import colouring_cnf

    if not isinstance(source, Graph):
        if colours is not None:
            raise OptionError("--colours is for a graph, and this is a formula; drop it")
        return source, []
    if colours is None:
        raise OptionError("this is a graph; say with --colours K how many colours it may have")
    return colouring_cnf(source, colours), [
        f"variable {colours} * (v - 1) + c means that vertex v may take colour c, "
        f"for v from 1 to {source.vertices} and c from 1 to {colours}"
    ]
