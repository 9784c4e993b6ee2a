"""All that has been found in one formula. Each kind of structure is looked for once, on demand."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from satl0.base.arrays import Array
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.loading import load
from satl0.runtime.turns import Turns
from satl0.structure.exactly_one import find_exactly_one, without_implied_clauses
from satl0.structure.xors import find_xors

if TYPE_CHECKING:
    from satl0.structure.colouring import ColouringForm

T = TypeVar("T")


class Structure:
    """The properties are what the features need before any turn is given, so they can't yield.
    Any other kind of structure goes through `find`."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._found: dict[object, Any] = {}

    @cached_property
    def with_exactly_one(self) -> Formula:
        """The formula, with the exactly-one constraints that its clauses spell out, and without the
        clauses that stated ones imply. The same variables occur in it."""
        found = find_exactly_one(self.formula)
        has_both = self.formula.exactly_one and found.clauses
        return without_implied_clauses(found) if has_both else found

    @cached_property
    def xors(self) -> tuple[Rows, Array]:
        """Those that the clauses spell out, and a mask of the clauses that they stand for."""
        return find_xors(self.formula.clauses)

    @cached_property
    def colouring(self) -> "ColouringForm | None":
        """The graph colouring that the formula states, perhaps among other constraints."""
        return load("satl0.structure.colouring:find_colouring")(self.formula)

    def find(self, finder: Callable[["Structure"], Turns[T]]) -> Turns[T]:
        """What the finder finds. A kind of structure is such a function, in a file of its own, and
        its result gives the certificate steps that derive it from the formula."""
        if finder not in self._found:
            self._found[finder] = yield from finder(self)
        return self._found[finder]
