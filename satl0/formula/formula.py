"""A conjunction of constraints, held as one block for each kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.base.errors import InputError
from satl0.formula.blocks import (
    AtMost,
    Block,
    Coloured,
    Kind,
    UnknownKind,
    at_most_block,
    coloured_block,
)
from satl0.formula.count_comments import CountComments, CountTerms
from satl0.formula.limits import MAX_VARIABLES
from satl0.formula.origin import Origin
from satl0.formula.rows import Rows, as_literals

if TYPE_CHECKING:
    from satl0.formula.names import Names

_NO_ROWS = Rows.of([])
_PLAIN_COUNT = CountTerms()
# With more declared variables for each literal than this, sorting the literals finds the used
# variables sooner than marking them in an array.
_TOO_SPARSE_FOR_A_MASK = 8


@dataclass(frozen=True, init=False, repr=False)
class Formula:
    """Constraints on literals, which are signed integers as in DIMACS.

    - `clauses=[[1, -2]]`: at least one literal of each row is true.
    - `exactly_one=[[1, 2, 3]]`: exactly one is true.
    - `at_most=[([1, 2, 3], 2)]`: at most two are true. A negative bound can't be met.
    - `xor=[[1, -2, 3]]`: an odd number are true.
    - `coloured=[([1, 2, 3], [5, 5, 0])]`: two may both be true only if they have the same colour,
      where 0 is no colour.

    A row is a list, tuple, set, generator or array of integers, and every occurrence of a literal
    counts. A dict, bools, a string, a bare integer or a 0 raises InputError. A PySAT CNF may stand
    for the clauses, and brings its comments on counting. A CNFPlus brings its at-most constraints
    too. A WCNF and other weights are refused.

    `variables` is raised to the highest one in use, and to the `nv` of a PySAT CNF.
    `warnings` are the reader's. `blocks` has the kinds that occur, ordered by name.
    `names` are the labels of an exact cover problem, and `shown` the variables on which a file
    wants its models projected. `count_terms` has what else the file asks of a count, such as its
    multiplier; pass on those of a formula that was read. `origin` says how a DIMACS file wrote
    the constraints. Like the warnings, these four don't count in equality.

    Code that must account for every constraint goes through `blocks` or `only`, and raises on a
    kind that it doesn't know. Code that rebuilds a formula uses `with_blocks`, which keeps the
    other kinds. `clauses` and `exactly_one` are for code that is right whatever else is there.
    """

    clauses: Rows
    exactly_one: Rows
    variables: int
    warnings: tuple[str, ...] = field(compare=False)
    at_most: Sequence[AtMost] = field(compare=False)  # `blocks` compares them
    xor: Rows
    coloured: Sequence[Coloured] = field(compare=False)
    names: "Names | None" = field(compare=False)
    shown: tuple[int, ...] | None = field(compare=False)
    count_terms: CountTerms = field(compare=False)
    blocks: tuple[Block, ...] = field(init=False)
    origin: Origin | None = field(default=None, init=False, compare=False)

    def __init__(
        self,
        clauses: Iterable[Iterable[int]] = (),
        exactly_one: Iterable[Iterable[int]] = (),
        variables: int = 0,
        warnings: tuple[str, ...] = (),
        *,
        at_most: Iterable[AtMost] = (),
        xor: Iterable[Iterable[int]] = (),
        coloured: Iterable[Coloured] = (),
        names: "Names | None" = None,
        shown: tuple[int, ...] | None = None,
        count_terms: CountTerms = _PLAIN_COUNT,
    ) -> None:
        counts = (variables, getattr(clauses, "nv", 0), getattr(exactly_one, "nv", 0))
        own_at_most = getattr(clauses, "atmosts", ())
        own_comments = [*getattr(clauses, "comments", ()), *getattr(exactly_one, "comments", ())]
        if own_at_most and not hasattr(clauses, "soft"):
            clauses = clauses.clauses  # type: ignore[attr-defined]
        blocks = (
            Block(Kind.CLAUSE, Rows.of(clauses)),
            Block(Kind.EXACTLY_ONE, Rows.of(exactly_one, "exactly_one")),
            at_most_block(own_at_most),
            at_most_block(at_most),
            Block(Kind.XOR, Rows.of(xor, "xor")),
            coloured_block(coloured),
        )
        shown = None if shown is None else tuple(as_literals(shown, "shown"))
        self._fill(blocks, max(map(_as_count, counts)), warnings, names, shown)
        if own_comments:
            placed = ((f"the CNF's comment {n}", text) for n, text in enumerate(own_comments, 1))
            count_terms = CountComments(placed, self.variables).terms
            object.__setattr__(self, "shown", count_terms.shown if shown is None else shown)
        object.__setattr__(self, "count_terms", count_terms.showing(self.shown))

    @classmethod
    def of_blocks(
        cls,
        blocks: Iterable[Block],
        variables: int = 0,
        warnings: tuple[str, ...] = (),
        *,
        names: "Names | None" = None,
        shown: tuple[int, ...] | None = None,
        count_terms: CountTerms = _PLAIN_COUNT,
        origin: Origin | None = None,
    ) -> "Formula":
        """Blocks of the same kind are joined, in the order given."""
        formula = cls.__new__(cls)
        formula._fill(blocks, variables, warnings, names, shown)
        object.__setattr__(formula, "count_terms", count_terms)
        object.__setattr__(formula, "origin", origin)
        return formula

    def _fill(
        self,
        blocks: Iterable[Block],
        variables: int,
        warnings: tuple[str, ...],
        names: "Names | None",
        shown: tuple[int, ...] | None,
    ) -> None:
        by_kind: dict[Kind, Block] = {}
        for block in blocks:
            if len(literals := block.rows.literals):
                variables = max(variables, int(literals.max()), -int(literals.min()))
            if block.rows:
                earlier = by_kind.get(block.kind)
                by_kind[block.kind] = block if earlier is None else earlier.joined(block)
        ordered = tuple(by_kind[kind] for kind in sorted(by_kind, key=lambda kind: kind.name))
        object.__setattr__(self, "blocks", ordered)
        object.__setattr__(self, "clauses", self.rows(Kind.CLAUSE))
        object.__setattr__(self, "exactly_one", self.rows(Kind.EXACTLY_ONE))
        object.__setattr__(self, "xor", self.rows(Kind.XOR))
        bounded = self.block(Kind.AT_MOST)
        object.__setattr__(
            self, "at_most", list(zip(bounded.rows, bounded.bounds.tolist(), strict=True))
        )
        coloured = self.block(Kind.COLOURED)
        colours = Rows(coloured.colours, coloured.rows.starts)
        object.__setattr__(self, "coloured", list(zip(coloured.rows, colours, strict=True)))
        object.__setattr__(self, "names", names)
        object.__setattr__(self, "shown", shown)
        object.__setattr__(self, "variables", variables)
        object.__setattr__(self, "warnings", warnings)

    def block(self, kind: Kind) -> Block:
        return next((block for block in self.blocks if block.kind is kind), Block(kind, _NO_ROWS))

    def rows(self, kind: Kind) -> Rows:
        return self.block(kind).rows

    @property
    def constraints(self) -> int:
        """How many there are. They are numbered from 0, block after block."""
        return sum(len(block.rows) for block in self.blocks)

    def span(self, kind: Kind) -> slice:
        """The numbers of the constraints of one kind."""
        first = sum(len(block.rows) for block in self.blocks if block.kind.name < kind.name)
        return slice(first, first + len(self.rows(kind)))

    def select(self, keep: Array) -> "Formula":
        """The constraints that a mask over their numbers keeps."""
        blocks = (block.select(keep[self.span(block.kind)]) for block in self.blocks)
        return Formula.of_blocks(blocks, self.variables)

    def only(self, *kinds: Kind) -> list[Rows]:
        """The rows of each of these kinds. Raises UnknownKind if the formula has any other."""
        for block in self.blocks:
            if block.kind not in kinds:
                raise UnknownKind(block.kind)
        return [self.rows(kind) for kind in kinds]

    def with_blocks(self, *blocks: Block, instead_of: Kind | None = None) -> "Formula":
        """The formula with these constraints too, and without its own of the kind `instead_of`."""
        kept = [block for block in self.blocks if block.kind is not instead_of]
        names = self.names and self.names.without(instead_of)
        return Formula.of_blocks(
            [*kept, *blocks],
            self.variables,
            names=names,
            shown=self.shown,
            count_terms=self.count_terms,
        )

    def with_clauses(self, extra: Iterable[Iterable[int]]) -> "Formula":
        added = Formula(extra)
        variables = max(self.variables, added.variables)
        return Formula.of_blocks(
            [*self.blocks, *added.blocks],
            variables,
            names=self.names,
            shown=self.shown,
            count_terms=self.count_terms,
            origin=self.origin,
        )

    def assuming(self, literals: Iterable[int]) -> "Formula":
        """The formula with a unit clause for each literal."""
        if not (literals := as_literals(literals, "assume")):
            return self
        if (result := self.with_clauses([x] for x in literals)).variables > self.variables:
            cause = f"cannot assume variable {result.variables}"
            raise InputError(f"{cause}: the formula has only {self.variables}")
        return result

    @property
    def is_cnf(self) -> bool:
        return all(block.kind is Kind.CLAUSE for block in self.blocks)

    def holds_for(self, true_variables: Array) -> bool:
        """An engine's own test of a candidate. The checker asks PySAT instead."""

        def holds(block: Block) -> bool:
            literals = block.rows.literals
            is_true = np.isin(np.abs(literals), true_variables) == (literals > 0)
            return bool(block.holds(is_true).all())

        return all(map(holds, self.blocks))

    @property
    def size(self) -> int:
        """The number of literals."""
        return sum(len(block.rows.literals) for block in self.blocks)

    @cached_property
    def used(self) -> Array:
        """The variables that occur, in order."""
        literals = [block.rows.literals for block in self.blocks]
        variables = np.abs(np.concatenate([_NO_ROWS.literals, *literals]))
        if self.variables > _TOO_SPARSE_FOR_A_MASK * self.size:
            return distinct(variables)
        occurs = np.zeros(self.variables + 1, bool)
        occurs[variables] = True
        return np.flatnonzero(occurs).astype(np.int32)

    @property
    def dense(self) -> "Formula":
        """The same formula with variable `used[i]` renamed to i + 1."""
        return self if len(self.used) == self.variables else self._renamed

    @cached_property
    def _renamed(self) -> "Formula":
        def rename(block: Block) -> Block:
            literals = block.rows.literals
            numbers = np.searchsorted(self.used, np.abs(literals)).astype(np.int32) + 1
            return block.with_literals(numbers * np.sign(literals))

        return Formula.of_blocks(map(rename, self.blocks))

    def __repr__(self) -> str:
        names = ("clauses", "exactly_one", "variables", "warnings")
        shown = [f"{name}={getattr(self, name)!r}" for name in names]
        if bounded := self.rows(Kind.AT_MOST):
            shown.append(f"at_most={self.at_most if bounded.is_short else bounded!r}")
        if self.xor:
            shown.append(f"xor={self.xor!r}")
        if coloured := self.rows(Kind.COLOURED):
            shown.append(f"coloured={self.coloured if coloured.is_short else coloured!r}")
        return f"Formula({', '.join(shown)})"


def _as_count(variables: object) -> int:
    if isinstance(variables, bool) or not isinstance(variables, Real) or variables % 1:
        raise InputError(f"the number of variables must be an integer, not {variables!r}")
    if variables < 0 or not variables <= MAX_VARIABLES:
        raise InputError(f"the number of variables must lie in 0 to {MAX_VARIABLES:,}")
    return int(float(variables))


FormulaLike = Formula | Iterable[Iterable[int]]


def as_formula(source: FormulaLike) -> Formula:
    """A Formula from a Formula, a PySAT CNF or a list of OR clauses."""
    if isinstance(source, Formula):
        return source
    if isinstance(source, str) or hasattr(source, "__fspath__"):
        raise InputError("expected a formula, not a path: call satl0.read(path) first")
    return Formula(source)
