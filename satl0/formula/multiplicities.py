"""How often a cover may hold a primary item, if not exactly once."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from satl0.base.errors import InputError
from satl0.base.limits import is_whole
from satl0.formula.items import quoted
from satl0.formula.limits import MAX_LITERALS

_FORMS = "a whole number from 0, or a pair of the least and the most, such as (2, 3) or (1, None)"


class Multiplicity(NamedTuple):
    least: int
    most: int


def multiplicity(least: int, most: int, whose: str) -> Multiplicity:
    """`whose` names it in errors."""
    if least > most:
        raise InputError(f"{whose} has a least that is above its most")
    # No item has so many options, so a larger bound says the same, and might not fit an array.
    return Multiplicity(min(least, MAX_LITERALS), min(most, MAX_LITERALS))


def as_multiplicities(given: Mapping[Hashable, Any] | None) -> dict[Hashable, Multiplicity]:
    """From a program's dict by item. A most of None is no limit."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        kind = type(given).__name__
        raise InputError(f"multiplicities must be a dict, such as {{'a': (2, 3)}}, not {kind}")
    return {item: _as_multiplicity(item, value) for item, value in given.items()}


def _as_multiplicity(item: Hashable, value: Any) -> Multiplicity:
    whose = f"the multiplicity of {quoted(item)}"
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    least, most = value if is_pair else (value, value)
    if is_pair and most is None and is_whole(least):
        most = max(least, MAX_LITERALS)
    if not all(is_whole(bound) and int(bound) >= 0 for bound in (least, most)):
        raise InputError(f"{whose} must be {_FORMS}, not {quoted(value)}")
    return multiplicity(int(least), int(most), whose)
