"""The stretches of clauses that may each be one encoding, and their shapes."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from satl0.base import kernels
from satl0.base.arrays import Array
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows

KERNEL = "satl0.structure.bounds.runs_kernel"


class Shape(NamedTuple):
    """A run in its own numbers. Equal bounds on equally many literals share a shape.

    The variables 1 to `inputs` are the counted literals, and the others are auxiliary. `false` has
    those of the others that a unit clause makes false.
    """

    inputs: int
    literals: bytes
    widths: bytes
    false: tuple[int, ...]

    def clauses(self) -> Iterator[list[int]]:
        literals, widths = np.frombuffer(self.literals, np.int32), np.frombuffer(self.widths, "u1")
        rows = Rows.from_widths(literals, widths.astype(np.int64))
        return chain(rows, ([-variable] for variable in self.false))


class Run(NamedTuple):
    """`numbers` are those of its clauses, without the units. Its variable v is `names[v - 1]`."""

    shape: Shape
    numbers: Array
    names: Array

    @property
    def inputs(self) -> Array:
        return self.names[: self.shape.inputs]

    @property
    def auxiliary(self) -> Array:
        return self.names[self.shape.inputs :]


def find_runs(clauses: Rows, shared: Array) -> list[Run]:
    """None of the `shared` variables is taken for an auxiliary. Without the kernel there are none.

    Unit clauses may stand anywhere, since an assumption may set a bound.
    """
    if not kernels.is_built(KERNEL) or not len(clauses.literals):
        return []
    from satl0.structure.bounds.runs_kernel import RunFinder

    highest = max(int(clauses.literals.max()), -int(clauses.literals.min()))
    if highest > len(clauses.literals):  # arrays by variable would outgrow the formula
        return _in_close_numbers(clauses, shared)
    is_unit = clauses.widths == 1
    units = clauses.table(1).ravel()
    longer = clauses.select(~is_unit) if len(units) else clauses
    is_false, is_shared = np.zeros((2, highest + 1), np.uint8)
    is_false[-units[units < 0]] = is_shared[shared[shared <= highest]] = True
    finder = RunFinder(longer.literals, longer.starts, is_false, is_shared)
    if not finder.runs:
        return []
    numbers, renamed = np.flatnonzero(~is_unit), np.asarray(finder.renamed)
    widths = longer.widths.astype(np.uint8)
    runs = []
    for start, end, inputs, listed in finder.runs:
        names = np.array(listed, np.int32)
        shape = Shape(
            inputs,
            renamed[longer.starts[start] : longer.starts[end]].tobytes(),
            widths[start:end].tobytes(),
            tuple((is_false[names[inputs:]].nonzero()[0] + inputs + 1).tolist()),
        )
        runs.append(Run(shape, numbers[start:end], names))
    return runs


def _in_close_numbers(clauses: Rows, shared: Array) -> list[Run]:
    formula = Formula(clauses)
    used = formula.used
    runs = find_runs(formula.dense.clauses, np.flatnonzero(np.isin(used, shared)) + 1)
    return [run._replace(names=used[np.abs(run.names) - 1] * np.sign(run.names)) for run in runs]
