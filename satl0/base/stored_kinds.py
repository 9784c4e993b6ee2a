"""The kinds of archive, each with the class that reads it. A class loads when a file needs it."""

from collections.abc import Callable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import Any

STUDENTS = {
    "student": "satl0.student.tree:TreeStudent",
    "family student": "satl0.learning.student:FamilyStudent",
    "fitted student": "satl0.student.fitted:FittedStudent",
}
ALL_KINDS = STUDENTS | {"curriculum": "satl0.curriculum.tree:Curriculum"}


def readers(homes: Mapping[str, str]) -> dict[str, Callable[..., Any]]:
    """What `archive.load` needs to open a file of any of these kinds."""
    return {kind: partial(_read, home) for kind, home in homes.items()}


def _read(home: str, *stored: Any) -> Any:
    return resolve_name(home).from_stored(*stored)
