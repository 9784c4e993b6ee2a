"""Families with shared hidden structure.

The variables fall into scattered blocks of uneven size, and in every member's hidden model each
block shows one of a few patterns. `family_seed` fixes the blocks and patterns; each member has its
own choice of patterns and its own constraints.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator, default_rng

from satl0.base.arrays import Array
from satl0.base.errors import OptionError
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.generate.draws import random_signs
from satl0.generate.ksat import clauses_around
from satl0.generate.one_in_three import constraints_around


def family_1in3(
    rng: Generator,
    variables: int,
    ratio: float,
    blocks: int,
    patterns: int,
    new: float,
    family_seed: int,
) -> Formula:
    """Regular planted 1-in-3, with the same half of the variables negated in every member."""

    def pattern(size: int, source: Generator) -> Array:
        return source.permutation(size) < round(size / 3)

    family = default_rng([family_seed, 1])
    model = _hidden_model(variables, blocks, patterns, new, pattern, family, rng)
    table = constraints_around(model, ratio, True, rng).exactly_one.table(3)
    negated = table * random_signs(variables, family)[table - 1]
    return Formula(exactly_one=Rows.from_table(negated), variables=variables)


def family_3sat(
    rng: Generator,
    variables: int,
    ratio: float,
    q: float,
    blocks: int,
    patterns: int,
    new: float,
    family_seed: int,
) -> Formula:
    def pattern(size: int, source: Generator) -> Array:
        return source.random(size) < 0.5

    family = default_rng([family_seed, 2])
    model = _hidden_model(variables, blocks, patterns, new, pattern, family, rng)
    return clauses_around(model, ratio, q, rng)


def _hidden_model(
    variables: int,
    blocks: int,
    patterns: int,
    new: float,
    pattern: Callable[[int, Generator], Array],
    family: Generator,
    member: Generator,
) -> Array:
    """A share `new` of the blocks take a pattern of this member's own."""
    if variables < 6 * blocks:
        raise OptionError("a block needs six variables on average; lower --blocks")
    shares = np.cumsum(family.uniform(0.7, 1.3, blocks))
    ends = (variables * shares[:-1] / shares[-1]).astype(int)
    is_new = member.permutation(blocks) < round(new * blocks)
    model = np.zeros(variables, bool)
    for block, places in enumerate(np.split(family.permutation(variables), ends)):
        known = [pattern(len(places), family) for _ in range(patterns)]
        own = pattern(len(places), member)
        model[places] = own if is_new[block] else known[member.integers(patterns)]
    return model
