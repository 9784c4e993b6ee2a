"""Model rotation: from one needed constraint to many, with no solver.

A constraint is needed in an unsatisfiable set if some assignment breaks it alone. Flipping one of
its variables often breaks just one other, which is then needed too.
"""

from functools import cache
from random import Random

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.blocks import Kind, UnknownKind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime.deadline import Deadline

# Going on through constraints that are known to be needed finds many more in a symmetric formula,
# and nothing in most others. So that stops this many flips after the last find, which take about as
# long as one call of the solver.
_FLIPS_AFTER_A_FIND = 300


class Rotation:
    """For a formula whose variables are numbered densely."""

    def __init__(self, formula: Formula, seed: int) -> None:
        self._random = Random(seed)
        self._rows = rows = sum((block.rows for block in formula.blocks), Rows.of([]))
        self._kinds = [block.kind for block in formula.blocks for _ in range(len(block.rows))]
        self._bounds = dict(enumerate(formula.at_most, formula.span(Kind.AT_MOST).start))
        self._coloured = dict(enumerate(formula.coloured, formula.span(Kind.COLOURED).start))
        order = np.argsort(rows.literals, kind="stable")
        literals, owners = rows.literals[order], rows.row_of_literal[order]

        @cache
        def rows_with(literal: int) -> list[int]:
            first, end = np.searchsorted(literals, np.array([literal, literal + 1], np.int32))
            return owners[first:end].tolist()

        self._rows_with = rows_with
        self._true: set[int] = set()  # variables
        self._counts: list[int] = []  # of each row's true literals

    def needed(
        self, broken: int, true_variables: Array, kept: Array, undecided: Array, deadline: Deadline
    ) -> set[int]:
        """`undecided` constraints that are needed among the `kept` ones, given an assignment that
        breaks only the constraint `broken`."""
        literals = self._rows.literals
        is_true = np.isin(np.abs(literals), true_variables) == (literals > 0)
        self._true, self._counts = set(true_variables.tolist()), self._rows.count(is_true).tolist()
        found, spare_flips = {broken}, _FLIPS_AFTER_A_FIND
        visited: set[tuple[int, int]] = set()
        # For each step: the variable that was flipped, and those that are still to be tried.
        path: list[tuple[int, list[int]]] = [(0, self._shuffled_variables(broken))]
        while path:
            deadline.check()
            flipped, untried = path[-1]
            if not untried:
                self._flip(path.pop()[0])
                continue
            if (variable := untried.pop()) == flipped:
                continue
            if (row := self._only_broken(self._flip(variable), kept)) is not None:
                is_find = undecided[row] and row not in found
                if is_find or (spare_flips > 0 and (row, variable) not in visited):
                    visited.add((row, variable))
                    path.append((variable, members := self._shuffled_variables(row)))
                    spare_flips = _FLIPS_AFTER_A_FIND if is_find else spare_flips - len(members)
                    if is_find:
                        found.add(row)
                    continue
            self._flip(variable)
        return found

    def _shuffled_variables(self, row: int) -> list[int]:
        """In a fixed order, the same few variables would be flipped back and forth."""
        variables = [abs(literal) for literal in self._rows[row]]
        self._random.shuffle(variables)
        return variables

    def _flip(self, variable: int) -> list[int]:
        """Gives the rows in which it occurs."""
        self._true ^= {variable}
        literal = variable if variable in self._true else -variable
        gaining, losing, counts = self._rows_with(literal), self._rows_with(-literal), self._counts
        for row in gaining:
            counts[row] += 1
        for row in losing:
            counts[row] -= 1
        return gaining + losing

    def _only_broken(self, rows: list[int], kept: Array) -> int | None:
        counts, kinds, clause = self._counts, self._kinds, Kind.CLAUSE
        # Nearly all are clauses that hold, and this is the hot loop.
        suspects = {row for row in rows if not (counts[row] and kinds[row] is clause)}
        broken = [row for row in suspects if kept[row] and not self._holds(row)]
        return broken[0] if len(broken) == 1 else None

    def _holds(self, row: int) -> bool:
        count = self._counts[row]
        match kind := self._kinds[row]:
            case Kind.CLAUSE:
                return count >= 1
            case Kind.EXACTLY_ONE:
                return count == 1
            case Kind.AT_MOST:
                return count <= self._bounds[row][1]
            case Kind.XOR:
                return count % 2 == 1
            case Kind.COLOURED:
                pairs = zip(*self._coloured[row], strict=True)
                colours = {colour for x, colour in pairs if (abs(x) in self._true) == (x > 0)}
                return count <= 1 or (len(colours) == 1 and 0 not in colours)
        raise UnknownKind(kind)
