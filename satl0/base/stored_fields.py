"""Checks on the fields of stored files. A reader reports their ValueError as damage.

They don't use msgspec, whose import would slow down a small solve that loads a student.
"""

from typing import Any

from satl0.base.errors import InputError

# Above any real count or duration, and low enough that sums and products of them stay finite.
LARGEST = 2**53


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def require_known_version(version: Any, newest: int, name: object) -> int:
    """A newer version is no damage, so it raises InputError. Check it before the other fields."""
    if count(version, least=1) > newest:
        raise InputError(f"{name} has the newer format version {version}; upgrade satl0")
    return int(version)


def count(value: Any, least: int = 0, most: float = LARGEST) -> int:
    require(type(value) is int and least <= value <= most, "a count is out of range")
    return int(value)


def number(value: Any, least: float = 0, most: float = LARGEST) -> float:
    require(type(value) in (int, float) and least <= value <= most, "a number is out of range")
    return float(value)


def text(value: Any) -> str:
    require(type(value) is str, "a text is something else")
    return str(value)


def label(value: Any) -> str:
    """A name that is printed within a line, so it must hold no newline or control character."""
    require(text(value).isprintable(), "a name can't be printed")
    return str(value)


def optional_label(value: Any) -> str | None:
    return None if value is None else label(value)


def items(value: Any) -> list[Any]:
    require(type(value) is list, "a list is something else")
    return list(value)


def texts(value: Any) -> tuple[str, ...]:
    return tuple(map(text, items(value)))
