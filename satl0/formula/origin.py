"""How a DIMACS file wrote a formula's constraints."""

from collections.abc import Callable
from typing import NamedTuple

from satl0.base.arrays import Array
from satl0.formula.blocks import Kind


class Origin(NamedTuple):
    """`lines(kind)` has the line on which each such constraint starts.

    The masks are over the at-most constraints. `at_least` marks those that hold the negations of
    the literals in the file, and `exactly` those that are one half of an `=` line.
    """

    lines: Callable[[Kind], Array]
    at_least: Array
    exactly: Array
