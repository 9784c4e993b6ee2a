"""Fresh variables, each defined as a conjunction of earlier literals."""

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.rows import Rows

# Passes over all definitions at once, before the slower loop takes over. They are enough for the
# gadgets of clauses with up to five literals.
_SWEEPS = 6


def defined_values(definitions: Rows, source_variables: int, true_variables: Array) -> Array:
    """The truth of each fresh variable. They are numbered from `source_variables` + 1 on."""
    variables, wanted = np.abs(definitions.literals), definitions.literals > 0
    is_fresh, owner = variables > source_variables, definitions.row_of_literal
    possible = np.ones(len(definitions), bool)  # as far as the source's variables go
    possible[owner[~is_fresh & (np.isin(variables, true_variables) != wanted)]] = False
    # What is left are the places where one fresh variable, the owner, reads another.
    links = np.flatnonzero(is_fresh & possible[owner])
    owner, read, wanted = owner[links], variables[links] - source_variables - 1, wanted[links]
    values = possible
    for _ in range(_SWEEPS):  # each settles one more step of all chains of definitions
        before, values = values, possible.copy()
        values[owner[before[read] != wanted]] = False
        if np.array_equal(values, before):
            return values
    in_turn = possible.tolist()  # a long chain is quicker to follow link by link
    for variable, other, value in zip(owner.tolist(), read.tolist(), wanted.tolist(), strict=True):
        if in_turn[other] != value:
            in_turn[variable] = False
    return np.array(in_turn)
