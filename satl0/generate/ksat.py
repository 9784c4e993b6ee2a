"""Random k-SAT: uniform, or planted around a hidden model."""

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.generate.draws import independent, random_signs


def ksat(rng: Generator, variables: int, ratio: float, width: int) -> Formula:
    table = independent(np.arange(1, variables + 1), round(ratio * variables), width, rng)
    return Formula(Rows.from_table(table * random_signs(table.shape, rng)), variables=variables)


def planted(rng: Generator, variables: int, ratio: float, q: float) -> Formula:
    return clauses_around(random_signs(variables, rng) > 0, ratio, q, rng)


def clauses_around(model: Array, ratio: float, q: float, rng: Generator) -> Formula:
    """3SAT in which a clause with t true literals has weight q^t (Jia, Moore and Strain).

    At q = 1 the literals' majority points to the model, and below 0.618 away from it.
    """
    n = len(model)
    table = independent(np.arange(1, n + 1), round(ratio * n), 3, rng)
    patterns = np.arange(1, 8)[:, None] >> np.arange(3) & 1
    weights = q ** (patterns.sum(axis=1) - 1.0)
    true = patterns[rng.choice(7, len(table), p=weights / weights.sum())] == 1
    return Formula(Rows.from_table(np.where(model[table - 1] == true, table, -table)), variables=n)
