"""Why so many colours are too few, and the step of a certificate that says so."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.colouring.weighing import WeightBound
from satl0.proof.certificate import Certificate
from satl0.proof.steps import ColouringStep, Split, Weighing

Case: TypeAlias = tuple[int, int] | WeightBound  # a split on two vertices, or the end of a branch


class Refutation(NamedTuple):
    """The `cases` are a tree in preorder, as `checker/rules/colouring.py` specifies it."""

    colours: int
    cases: list[Case]

    def renamed(self, names: Array) -> "Refutation":
        """With vertex v called `names[v]`."""

        def rename(case: Case) -> Case:
            if isinstance(case, WeightBound):
                return case._replace(vertices=names[case.vertices])
            return int(names[case[0]]), int(names[case[1]])

        return self._replace(cases=[*map(rename, self.cases)])

    def certificate(self, vertices: int, rows_of: Callable[[Array], Array]) -> Certificate:
        """`rows_of` gives the literals of some of the `vertices`. Any others are the palette's."""
        mentioned = [
            case.vertices if isinstance(case, WeightBound) else case for case in self.cases
        ]
        named = distinct(np.concatenate(mentioned))
        named = named[named < vertices]
        numbers = np.zeros(vertices + self.colours, int)
        numbers[named] = np.arange(len(named))
        numbers[vertices:] = len(named) + np.arange(self.colours)
        cases = [*map(_as_stored, self.renamed(numbers).cases)]
        rows = rows_of(named).tolist()
        return Certificate([ColouringStep(rule="colouring", vertices=rows, cases=cases)])


def _as_stored(case: Case) -> Split | Weighing:
    if not isinstance(case, WeightBound):
        return Split(split=list(case))
    vertices, weights, tree = (array.tolist() for array in (case.vertices, case.weights, case.tree))
    return Weighing(vertices=vertices, weights=weights, tree=tree)
