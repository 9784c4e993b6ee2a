"""Steer which covers are found: by options that they must hold, and by a shuffle of the options."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from random import Random

import numpy as np

from satl0.base.errors import InputError
from satl0.formula.formula import Formula
from satl0.formula.items import quoted
from satl0.formula.names import Names
from satl0.formula.option_lists import as_items, is_bool


def variables_of(assumed: Iterable[Hashable], names: Names) -> list[int]:
    """Those of the options with these names, each once."""
    if isinstance(assumed, str):
        raise InputError(f"assume must be a list of options' names, such as [{quoted(assumed)}]")
    if not (labels := as_items(assumed, "assume")):
        return []
    variable = {label: number for number, label in enumerate(names.options, 1)}
    if isinstance(assumed, tuple) and assumed in variable:
        raise InputError(f"assume={quoted(assumed)} is the name of one option; put it in a list")
    for label in labels:
        # Python takes True for 1, so a mask would pass for the options 0 and 1.
        if label not in variable or is_bool(label) != is_bool(names.options[variable[label] - 1]):
            cause = f"cannot assume {quoted(label)}: it is the name of no option"
            raise InputError(f"{cause}; a name is a key of a dict, or else an index from 0")
    return [variable[label] for label in dict.fromkeys(labels)]


class Shuffled:
    """A cover's `formula` with its options in a random order. Every engine follows that order."""

    def __init__(self, source: Formula, seed: int) -> None:
        assert source.names is not None
        self._names = source.names
        self._old = [0, *Random(seed).sample(range(1, source.variables + 1), source.variables)]
        new = np.argsort(self._old).astype(np.int32)
        blocks = (
            block.with_literals(new[np.abs(block.rows.literals)] * np.sign(block.rows.literals))
            for block in source.blocks
        )
        names = replace(source.names, options=source.names.chosen(self._old))
        self.formula = Formula.of_blocks(blocks, source.variables, names=names)

    def chosen(self, true_variables: Iterable[int]) -> list[Hashable]:
        """The names of a model's options, in the order that they had in the source."""
        return self._names.chosen(sorted(map(self._old.__getitem__, true_variables)))
