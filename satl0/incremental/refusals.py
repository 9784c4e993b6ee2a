"""What a `Solver` says to arguments that have two readings, and to what it doesn't offer."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from satl0.base.errors import OptionError


def not_offered(name: str, advice: str = "use pysat.solvers.Solver") -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise NotImplementedError(f"satl0.Solver does not offer {name}: {advice}")

    return refuse


def flag(name: str, value: Any) -> bool:
    """Python would take a misplaced list, a sign of -1 or the text "False" for True."""
    if value is True or value is False:
        return value
    if isinstance(value, Iterable) or value not in (0, 1):
        raise OptionError(f"{name} must be True or False, not {value!r}")
    return bool(value)
