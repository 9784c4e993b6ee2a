"""Random 1-in-3-SAT."""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.generate import draws


def one_in_three(
    rng: Generator, variables: int, ratio: float, planted: bool, regular: bool, signed: bool
) -> Formula:
    """Positive literals unless `signed`. With `regular`, degrees are as even as possible."""
    if planted and not signed:
        model = rng.permutation(variables) < max(1, round(variables / 3))
        return constraints_around(model, ratio, regular, rng)
    draw = draws.regular if regular else draws.independent
    table = draw(np.arange(1, variables + 1), round(ratio * variables), 3, rng)
    if planted:
        model = draws.random_signs(variables, rng)
        true = rng.integers(3, size=(len(table), 1)) == np.arange(3)
        table = table * model[table - 1] * np.where(true, 1, -1)
    elif signed:
        table = table * draws.random_signs(table.shape, rng)
    return Formula(exactly_one=Rows.from_table(table), variables=variables)


def constraints_around(model: Array, ratio: float, regular: bool, rng: Generator) -> Formula:
    """Positive constraints, each on one true and two false variables of the model."""
    draw, rows = draws.regular if regular else draws.independent, round(ratio * len(model))
    true, false = np.flatnonzero(model) + 1, np.flatnonzero(~model) + 1
    table = np.column_stack([draw(true, rows, 1, rng), draw(false, rows, 2, rng)])
    return Formula(exactly_one=Rows.from_table(rng.permuted(table, axis=1)), variables=len(model))
