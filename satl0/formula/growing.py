"""A formula that grows between solves, held in plain lists so that it needs no NumPy."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from satl0.formula.limits import MAX_VARIABLES

if TYPE_CHECKING:
    from satl0.formula.formula import Formula

Row = list[int]
_PLAIN_ROWS = {list, tuple}


class GrowingFormula:
    """Constraints are only ever appended, so each solver can load those that it hasn't seen."""

    def __init__(self) -> None:
        self.clauses: list[Row] = []
        self.at_most: list[tuple[Row, int]] = []
        self.xor: list[Row] = []
        self.variables = 0

    def __len__(self) -> int:
        return len(self.clauses) + len(self.at_most) + len(self.xor)

    def row(self, literals: Any, what: str) -> Row:
        """A checked copy of a user's literals. From here on, their variables count."""
        if type(literals) in _PLAIN_ROWS:
            highest = self.variables
            for literal in literals:
                if type(literal) is not int or not 0 < abs(literal) <= highest:
                    break
            else:
                return list(literals)
        return self.rows([literals], what)[0]

    def rows(self, rows: list[Any], what: str) -> list[Row]:
        """As `row`, for many at once."""
        if not set(map(type, rows)) <= _PLAIN_ROWS:
            rows = _converted(rows, what)
        flat = list(chain.from_iterable(rows))
        if not set(map(type, flat)) <= {int}:
            return self.rows(_converted(rows, what), what)
        highest = max(max(flat), -min(flat)) if flat else 0
        if highest > MAX_VARIABLES or not all(flat):
            _converted(rows, what)  # which says what is wrong
        self.variables = max(self.variables, highest)
        return list(map(list, rows))

    def frozen(self) -> "Formula":
        from satl0.formula.formula import Formula

        return Formula(self.clauses, (), self.variables, at_most=self.at_most, xor=self.xor)


def _converted(rows: Iterable[Any], what: str) -> list[Row]:
    from satl0.formula.rows import Rows, as_literals

    return list(Rows.of([as_literals(row, what) for row in rows]))


class Numbering:
    """A solver's numbers for a user's variables, kept apart from the fresh ones of its encodings.

    The numbers are the user's own, until the user brings a new variable after a fresh one.
    """

    def __init__(self) -> None:
        self.variables = 0  # the user's
        self.highest = 0  # in the solver
        self._inner: dict[int, int] = {}  # only the literals whose numbers differ
        self._outer: dict[int, int] = {}  # the reverse, with 0 for fresh literals
        self._moved: dict[int, int] = {}  # the solver's number for each of the last variables

    def grow(self, variables: int) -> None:
        if self.highest == self.variables:
            self.highest = variables
        else:
            for variable in range(self.variables + 1, variables + 1):
                self.highest = number = self.highest + 1
                self._moved[variable] = number
                self._inner |= {variable: number, -variable: -number}
                self._outer |= {number: variable, -number: -variable}
        self.variables = variables

    def fresh(self) -> Iterator[int]:
        while True:
            self.highest = number = self.highest + 1
            self._outer |= {number: 0, -number: 0}
            yield number

    def inward(self, literals: Row) -> Row:
        return list(map(self._inner.get, literals, literals)) if self._inner else literals

    def all_inward(self, rows: list[Row]) -> list[Row]:
        return list(map(self.inward, rows)) if self._inner else rows

    def outward(self, literals: Row) -> Row:
        """Without the fresh variables."""
        if not self._outer:
            return literals
        return list(filter(None, map(self._outer.get, literals, literals)))

    def model(self, inner_model: Row) -> Row:
        """A literal for each of the user's variables. One that the solver never saw is false."""
        if len(inner_model) < self.highest:
            inner_model += range(-len(inner_model) - 1, -self.highest - 1, -1)
        if self.highest == self.variables:
            return inner_model
        moved = [self._outer[inner_model[number - 1]] for number in self._moved.values()]
        return inner_model[: self.variables - len(moved)] + moved
