"""The options that `configure` takes.

An option that would change what a script sees is passed on or refused, and never silently dropped.
"""

from collections.abc import Mapping
from typing import Any

from satl0.base.errors import OptionError
from satl0.base.limits import is_whole
from satl0.incremental.refusals import not_offered

_LARGEST_VALUE = 2**31 - 1


def for_cadical(options: Any) -> dict[str, int]:
    for name, value in _named(options).items():
        if not (isinstance(value, bool) or is_whole(value)) or abs(int(value)) > _LARGEST_VALUE:
            raise OptionError(f"the option {name} must be a whole number of 32 bits, not {value!r}")
    if options.get("factor"):
        not_offered("the option factor", "its variables would clash with yours")()
    for name, value in options.items():
        if value and name.startswith("check"):
            not_offered(f"the option {name}", "CaDiCaL would abort, and satl0 checks models")()
    return {name: int(value) for name, value in options.items()}


def require_harmless(options: Any) -> None:
    """For a solver whose stand-in lacks its options. A seed alone makes no decision random."""
    for name, value in _named(options).items():
        if name != "rnd-seed" and (value or not name.startswith("rnd-")):
            not_offered(f"the option {name}", "for other models, give set_phases other phases")()


def _named(options: Any) -> Mapping[str, Any]:
    if not (isinstance(options, Mapping) and all(isinstance(name, str) for name in options)):
        raise OptionError(f"options must be a dict by name, not {options!r}")
    return options
