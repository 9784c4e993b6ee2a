"""What the commands print about a formula with names."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from satl0.base.wording import counted
from satl0.bench.text import printable

if TYPE_CHECKING:
    from satl0.formula.formula import Formula
    from satl0.formula.names import Names


def read_as(formula: "Formula", mode: str | None) -> str:
    """How the file was read, and what it holds."""
    from satl0.formula.blocks import Kind

    if formula.names is None:
        mode = mode or ("1in3" if formula.exactly_one else "cnf")
        counts = ", ".join(counted(len(block.rows), block.kind.value) for block in formula.blocks)
        variables = counted(formula.variables, "variables")
        return f"read as {mode}: {variables}, {counts or 'no constraints'}"
    items = {item for labels in formula.names.items.values() for item in labels}
    primary = len({*formula.names.items.get(Kind.EXACTLY_ONE, ()), *formula.names.multiplicities})
    coloured = len(formula.rows(Kind.COLOURED))
    secondary = counted(len(items) - primary, "secondary items")
    if coloured:
        secondary += f" ({coloured} with colours)"
    options = counted(formula.variables, "options")
    return f"read as dlx: {counted(primary, 'primary items')}, {secondary}, {options}"


def option_lines(names: "Names", true_variables: Iterable[int]) -> Iterator[str]:
    """A line for each chosen option, without the leading `c`. No name can break its line."""
    for variable in true_variables:
        if 0 < variable <= len(names.options):
            yield f"option {variable}: {printable(str(names.options[variable - 1]))}"
