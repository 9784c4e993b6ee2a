"""Let a long call that releases the GIL run beside the race."""

import threading
from collections.abc import Callable, Generator
from typing import TypeVar

from satl0.schedule.task import WAITING

Result = TypeVar("Result")

_MOMENT = 0.005  # seconds; work that ends by then counts as part of the engine's turn


def in_background(
    work: Callable[[], Result], cancel: Callable[[], object]
) -> Generator[None, None, Result]:
    """For `yield from` in an engine. If the race ends first, `cancel` must end `work` soon."""
    results: list[Result] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    try:
        thread.start()
        thread.join(_MOMENT)
        while thread.is_alive():
            yield WAITING
    finally:
        if thread.is_alive():
            cancel()
            thread.join()
    if errors:
        raise errors[0]
    return results[0]
