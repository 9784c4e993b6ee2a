"""The factorisers, by name."""

from satl0.errors import OptionError
from satl0.factor.group import group
from satl0.factor.l4 import l4_refit
from satl0.factor.neural import hebbian, unbiased
from satl0.factor.samples import Factoriser

FACTORISERS: dict[str, Factoriser] = {
    "l4": l4_refit,
    "hebbian": hebbian,
    "unbiased": unbiased,
    "group": group,
}


def factoriser(choice: str | Factoriser | None, blocks: int | None) -> Factoriser:
    """By default the paper's l4, except that Curriculum III has too many columns for it."""
    choice = choice or ("group" if blocks else "l4")
    if not isinstance(choice, str):
        return choice
    if choice not in FACTORISERS:
        raise OptionError(f"unknown factoriser {choice!r}; choose from {', '.join(FACTORISERS)}")
    return FACTORISERS[choice]
