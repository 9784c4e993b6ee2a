"""The factorisers, by name."""

from functools import partial

from numpy.random import Generator

from satl0.base.arrays import Matrix
from satl0.base.errors import InputError, OptionError
from satl0.factor.group import group
from satl0.factor.l4 import l4_refit
from satl0.factor.neural import hebbian, unbiased
from satl0.factor.samples import Factoriser, Samples
from satl0.sparse.operands import as_matrix, plug_in_name

FACTORISERS: dict[str, Factoriser] = {
    "l4": l4_refit,
    "hebbian": hebbian,
    "unbiased": unbiased,
    "group": group,
}


def factoriser(choice: str | Factoriser | None, blocks: int | None) -> Factoriser:
    """By default the paper's l4, except that Curriculum III has too many columns for it."""
    choice = choice or ("group" if blocks else "l4")
    if callable(choice):
        return partial(_call_plug_in, choice)
    if not isinstance(choice, str) or choice not in FACTORISERS:
        raise OptionError(f"unknown factoriser {choice!r}; choose from {', '.join(FACTORISERS)}")
    return FACTORISERS[choice]


def _call_plug_in(factorise: Factoriser, samples: Samples, rng: Generator) -> Matrix:
    name = f"the result of the factoriser {plug_in_name(factorise)}"
    X = factorise(samples, rng)
    try:
        return as_matrix(X, name, rows=len(samples.Y))
    except InputError as error:
        raise InputError(f"a factoriser must return a matrix: {error}") from None
