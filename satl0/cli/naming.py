"""What the commands print about a formula with names."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from satl0.bench.text import printable

if TYPE_CHECKING:
    from satl0.formula.formula import Formula
    from satl0.formula.names import Names


def read_as(formula: "Formula", mode: str | None) -> str:
    """How the file was read, and what it holds."""
    from satl0.formula.blocks import Kind

    if formula.names is None:
        return f"read as {mode or ('1in3' if formula.exactly_one else 'cnf')}: {formula.describe()}"
    primary, plain, coloured = (
        len(formula.rows(kind)) for kind in (Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.COLOURED)
    )
    secondary = f"{plain + coloured} secondary items"
    if coloured:
        secondary += f" ({coloured} with colours)"
    return f"read as dlx: {primary} primary items, {secondary}, {formula.variables} options"


def option_lines(names: "Names", true_variables: Iterable[int]) -> Iterator[str]:
    """A line for each chosen option, without the leading `c`. No name can break its line."""
    for variable in true_variables:
        if 0 < variable <= len(names.options):
            yield f"option {variable}: {printable(str(names.options[variable - 1]))}"
