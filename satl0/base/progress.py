"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]  # what is going on, steps done, steps in all


def no_progress(_activity: str, _done: int, _total: int | None) -> None:
    """The default, for a caller who doesn't listen."""
