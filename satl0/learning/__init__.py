"""Families: instances whose models share blocks of patterns, and how those are learnt and used."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from satl0.learning.loop import learn

__all__ = ["learn"]


def __getattr__(name: str) -> object:
    """The learning loop loads on first use, since solving with a stored student doesn't need it."""
    if name != "learn":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from satl0.learning.loop import learn

    return learn
