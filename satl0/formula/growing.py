"""A formula that grows between solves, held in plain lists so that it needs no NumPy."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from satl0.base.errors import OutOfTime
from satl0.formula.limits import MAX_VARIABLES
from satl0.runtime.deadline import Deadline

if TYPE_CHECKING:
    from satl0.formula.formula import Formula

Row = list[int]
_PLAIN_ROWS = {list, tuple}
_STEPS_BETWEEN_CLOCK_CHECKS = 50_000  # about 50 ms of loading


class GrowingFormula:
    """Constraints are only ever appended, so each solver can load those that it hasn't seen."""

    def __init__(self) -> None:
        self.clauses: list[Row] = []
        self.at_most: list[tuple[Row, int]] = []
        self.xor: list[Row] = []
        self.variables = 0

    def __len__(self) -> int:
        return len(self.clauses) + len(self.at_most) + len(self.xor)

    @property
    def is_cnf(self) -> bool:
        return not (self.at_most or self.xor)

    def row(self, literals: Any, what: str) -> Row:
        """A checked copy of a user's literals. `variables` is raised to the highest of them."""
        if type(literals) in _PLAIN_ROWS:
            highest = self.variables
            for literal in literals:
                if type(literal) is not int or not 0 < abs(literal) <= highest:
                    break
            else:
                return list(literals)
        return self.adopt([copied(literals, what)], what)[0]

    def adopt(self, rows: list[list[Any]], what: str) -> list[Row]:
        """As `row`, for many lists at once that are copies already."""
        flat = list(chain.from_iterable(rows))
        if not set(map(type, flat)) <= {int}:
            return self.adopt(_converted(rows, what), what)
        highest = max(max(flat), -min(flat)) if flat else 0
        if highest > MAX_VARIABLES or not all(flat):
            _converted(rows, what)  # which says what is wrong
        self.variables = max(self.variables, highest)
        return rows

    def frozen(self) -> "Formula":
        from satl0.formula.formula import Formula

        return Formula(self.clauses, (), self.variables, at_most=self.at_most, xor=self.xor)


def copied(literals: Any, what: str) -> list[Any]:
    """A user's collection as a new list. Its items are yet to be checked."""
    if type(literals) in _PLAIN_ROWS:
        return list(literals)
    from satl0.formula.rows import as_literals

    return as_literals(literals, what)


def _converted(rows: Iterable[Any], what: str) -> list[Row]:
    from satl0.formula.rows import Rows, as_literals

    return list(Rows.of([as_literals(row, what) for row in rows]))


# Takes the number of variables and the new clauses, at-most and XOR constraints. It puts them into
# a solver, and yields after each one that the solver has taken.
Loader = Callable[[int, list[Row], list[tuple[Row, int]], list[Row]], Iterator[object]]


class Backlog:
    """The part of a growing formula that one solver has yet to load.

    Loading that a deadline stops goes on from there next time. After Ctrl-C, which may strike
    between any two instructions, the part is loaded again from its start.
    """

    def __init__(self, formula: GrowingFormula) -> None:
        self._formula = formula
        self._loaded = (0, 0, 0, 0)  # variables, clauses, at-most and XOR constraints
        self._stopped: tuple[Iterator[object], tuple[int, int, int, int]] | None = None

    def load(self, loader: Loader, deadline: Deadline) -> None:
        formula = self._formula
        if stopped := self._stopped:
            self._stopped = None
            self._take(*stopped, deadline)
        size = formula.variables, len(formula.clauses), len(formula.at_most), len(formula.xor)
        if size != self._loaded:
            _, clauses, at_most, xor = self._loaded
            new = formula.clauses[clauses:], formula.at_most[at_most:], formula.xor[xor:]
            self._take(loader(formula.variables, *new), size, deadline)

    def _take(
        self, steps: Iterator[object], size: tuple[int, int, int, int], deadline: Deadline
    ) -> None:
        while len(list(islice(steps, _STEPS_BETWEEN_CLOCK_CHECKS))) == _STEPS_BETWEEN_CLOCK_CHECKS:
            if deadline.passed:
                self._stopped = steps, size
                raise OutOfTime
        self._loaded = size


class Numbering:
    """A solver's numbers for a user's variables, kept apart from the fresh ones of its encodings.

    The numbers are the user's own, until the user brings a new variable after a fresh one.
    """

    def __init__(self) -> None:
        self.variables = 0  # the user's
        self.highest = 0  # in the solver; raising it takes fresh variables
        self._inner: dict[int, int] = {}  # only the literals whose numbers differ
        self._outer: dict[int, int] = {}  # the reverse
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
            yield number

    def inward(self, literals: Row) -> Row:
        return list(map(self._inner.get, literals, literals)) if self._inner else literals

    def each_inward(self, rows: list[Row]) -> Iterable[Row]:
        return map(self.inward, rows) if self._inner else rows

    def outward(self, literals: Row) -> Row:
        """Without the fresh variables."""
        if self.highest == self.variables:
            return literals
        unmoved, outer = self.variables - len(self._moved), self._outer
        return [outer.get(x, x) for x in literals if abs(x) <= unmoved or x in outer]

    def model(self, inner_model: Row) -> Row:
        """A literal for each of the user's variables. One that the solver never saw is false."""
        if len(inner_model) < self.highest:
            inner_model += range(-len(inner_model) - 1, -self.highest - 1, -1)
        if self.highest == self.variables:
            return inner_model
        moved = [self._outer[inner_model[number - 1]] for number in self._moved.values()]
        return inner_model[: self.variables - len(moved)] + moved
